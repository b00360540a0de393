"""Packs crowfly programs, one for each platform, into the npm package."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import tomllib
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", CHECKOUT / "target")).resolve()
VERSION: str = tomllib.loads((CHECKOUT / "Cargo.toml").read_text(encoding="utf-8"))["workspace"]["package"]["version"]
NOTICES = ("README.md", "LICENSE-APACHE", "LICENSE-MIT")


def pack(programs: dict[str, Path], destination: Path) -> Path:
    """`programs` is keyed by platform as Node names it, such as linux-x64. Returns the tarball."""
    destination.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        package = shutil.copytree(CHECKOUT / "packaging/npm", Path(scratch, "package"))
        for name in NOTICES:
            shutil.copy(CHECKOUT / name, package)
        for platform, program in programs.items():
            folder = package / "native" / platform
            folder.mkdir(parents=True)
            Path(shutil.copy(program, folder)).chmod(0o755)
        manifest = json.loads((package / "package.json").read_text(encoding="utf-8"))
        systems, processors = zip(*(platform.split("-") for platform in programs), strict=True)
        manifest |= {"version": VERSION, "os": sorted(set(systems)), "cpu": sorted(set(processors))}
        (package / "package.json").write_text(json.dumps(manifest, indent=2) + "\n", encoding="utf-8")
        npm = shutil.which("npm") or "npm"
        subprocess.run([npm, "pack", "--silent", "--pack-destination", destination.resolve()], cwd=package, check=True)
    return destination / f"crowfly-{VERSION}.tgz"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("programs", nargs="+", type=Path, help="each in a folder named after its platform, such as linux-x64/crowfly")
    parser.add_argument("--out", type=Path, default=TARGET / "packages", help="the folder for the tarball")
    arguments = parser.parse_args()
    for program in arguments.programs:
        if not program.is_file() or program.parent.name.count("-") != 1:
            parser.error(f"{program} is not a file in a folder named after a platform, such as linux-x64")
    pack({program.parent.name: program for program in arguments.programs}, arguments.out)


if __name__ == "__main__":
    main()

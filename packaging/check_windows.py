"""Builds the tests for Windows with MinGW, and runs them under Wine. Unknown arguments go to `cargo test`.

Needs Wine, x86_64-w64-mingw32-gcc and Rust's target x86_64-pc-windows-gnu. Many tests also run git or Python.
"""

from __future__ import annotations

import argparse
import os
import subprocess
import sys
from pathlib import Path

from pack_npm import CHECKOUT, TARGET

TRIPLE = "x86_64-pc-windows-gnu"
PREFIX = TARGET / "wine"

# Each starts so many processes that it takes many minutes under Wine.
SLOW = ["accounting::every_whole_word", "caches::a_kill_at_any_moment", "caches::eight_processes"]


def on_drive_z(path: Path) -> str:
    return "Z:" + str(path.resolve()).replace("/", "\\")


def prepare_wine(programs: list[Path]) -> dict[str, str]:
    """Makes a Windows of the tests' own. Returns the variables that select it."""
    # Wine leaves its own folder out of listings, which would trouble git.
    home, temporary = PREFIX / "home", TARGET / "wine-tmp"
    for folder in (home, temporary):
        folder.mkdir(parents=True, exist_ok=True)
    variables = {"WINEPREFIX": str(PREFIX), "WINEPATH": ";".join(map(on_drive_z, programs)), "WINEDEBUG": "-all"}
    # The tests start thousands of processes, and each would look through the machine's fonts.
    (PREFIX / "fonts.conf").write_text("<fontconfig/>", encoding="utf-8")
    variables["FONTCONFIG_FILE"] = str(PREFIX / "fonts.conf")
    system = PREFIX / "drive_c/windows/system32"
    if not system.exists():
        # Wine links the user's folders to those in HOME.
        environment = os.environ | variables | {"HOME": str(home)}
        subprocess.run(["winecfg", "-v", "win10"], env=environment, check=True)
        # The paths that Cargo builds into the tests have no drive, so the tests must work on the checkout's.
        setting = ["HKCU\\Environment", "/f", "/v", "TMP", "/d", on_drive_z(temporary)]
        subprocess.run(["wine", "reg", "add", *setting], env=environment, check=True)
    if not (library := system / "bcryptprimitives.dll").exists():
        subprocess.run(["x86_64-w64-mingw32-gcc", "-shared", "-o", library, CHECKOUT / "packaging/process_prng.c"], check=True)
    return variables


def align(program: Path) -> None:
    """Wine maps a program whose sections start at pages. Any other it reads whole, at each start."""
    aligned = PREFIX / program.name
    subprocess.run(["x86_64-w64-mingw32-objcopy", "--file-alignment=4096", program, aligned], check=True)
    # In place and with its old time, since Cargo holds a second link to it and would build again.
    built = program.stat()
    program.write_bytes(aligned.read_bytes())
    os.utime(program, ns=(built.st_atime_ns, built.st_mtime_ns))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--path", type=Path, action="append", default=[], help="a folder with git.exe or python3.exe; may be repeated")
    parser.add_argument("--slow", action="store_true", help="also run the tests that start thousands of processes")
    arguments, for_cargo = parser.parse_known_args()
    environment = os.environ | prepare_wine(arguments.path) | {"CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER": "wine"}
    # insta would ask Cargo, which Windows cannot run.
    environment["INSTA_WORKSPACE_ROOT"] = on_drive_z(CHECKOUT)
    command = ["cargo", "test", "--workspace", "--locked", "--no-fail-fast", "--target", TRIPLE, ]
    subprocess.run([*command, "--no-run", "--quiet"], cwd=CHECKOUT, check=True)
    align(TARGET / TRIPLE / "debug/crowfly.exe")
    command += [*for_cargo, *([] if "--" in for_cargo else ["--"]), *(f"--skip={it}" for it in SLOW if not arguments.slow)]
    # Under Wine, Python fails to start if it inherits a file in the place of a pipe.
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=CHECKOUT, env=environment, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT) as cargo:
        assert cargo.stdout
        for line in cargo.stdout:
            print(line.decode(errors="replace"), end="", flush=True)
    sys.exit(cargo.returncode)


if __name__ == "__main__":
    main()

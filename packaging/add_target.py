"""Does what `rustup target add` does, for a toolchain that cannot download: builds the standard library from `rust-src`.

It writes into the toolchain of the `rustc` on the PATH. Windows needs MinGW, and musl needs musl-gcc and g++.
"""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

# Without the bitcode, a release build could not optimise across the standard library.
UNSTABLE = os.environ | {"RUSTC_BOOTSTRAP": "1", "RUSTFLAGS": "-C embed-bitcode=yes"}


def run(*command: str | Path, cwd: Path | None = None) -> str:
    return subprocess.run(command, cwd=cwd, env=UNSTABLE, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout.strip()


def add_mingw_startup(target: str, source: Path, libraries: Path) -> None:
    for name in ("rsbegin", "rsend"):
        run("rustc", "--target", target, "--emit=obj", "-o", libraries / f"{name}.o", source / f"library/rtstartup/{name}.rs")


def add_musl_runtime(source: Path, libraries: Path, scratch: Path) -> None:
    """The C library, its start-up files and the unwinder, which Rust links into a static program."""
    folder = libraries / "self-contained"
    folder.mkdir(exist_ok=True)
    musl = Path("/usr/lib", run("gcc", "-print-multiarch").replace("gnu", "musl"))
    for name in ("libc.a", "crt1.o", "rcrt1.o", "crti.o", "crtn.o"):
        shutil.copy(musl / name, folder)
    for name in ("crtbegin.o", "crtbeginS.o", "crtend.o", "crtendS.o"):
        shutil.copy(run("gcc", f"-print-file-name={name}"), folder)
    unwind = source / "src/llvm-project/libunwind"
    options = ["-c", "-w", "-O2", "-fPIC", "-funwind-tables", "-DNDEBUG", "-D_LIBUNWIND_IS_NATIVE_ONLY", f"-I{unwind}/include"]
    run("musl-gcc", *options, "-fexceptions", *unwind.glob("src/UnwindLevel1*.c"), *unwind.glob("src/*.S"), cwd=scratch)
    run("musl-gcc", *options, "-nostdinc++", "-fno-exceptions", "-fno-rtti", unwind / "src/libunwind.cpp", cwd=scratch)
    # Rust's own builds have helpers for C, such as `__popcountdi2`, which need LLVM's sources. GCC has the same.
    run("ar", "x", run("gcc", "-print-libgcc-file-name"), cwd=scratch)
    run("ar", "rcs", folder / "libunwind.a", *scratch.glob("*.o"))


def add(target: str, scratch: Path) -> None:
    rustlib = Path(run("rustc", "--print", "sysroot"), "lib/rustlib")
    source, libraries = rustlib / "src/rust", rustlib / target / "lib"
    if not source.is_dir():
        sys.exit(f"{source} is missing: install rust-src")
    if any(libraries.glob("libstd-*.rlib")):
        return
    run("cargo", "init", "--quiet", "--lib", "--vcs", "none", "--name", "empty", scratch)
    options = ["--quiet", "--release", "-Zbuild-std=std,panic_unwind,test", "--target", target, "--target-dir", "target"]
    run("cargo", "build", *options, cwd=scratch)
    libraries.mkdir(parents=True, exist_ok=True)
    if target.endswith("-musl"):
        add_musl_runtime(source, libraries, scratch)
    for library in (scratch / "target" / target / "release/deps").glob("lib*"):
        if not library.name.startswith("libempty-"):
            shutil.copy(library, libraries)
    if target.endswith("-windows-gnu"):
        add_mingw_startup(target, source, libraries)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="+", metavar="TARGET", help="such as x86_64-pc-windows-gnu")
    for target in parser.parse_args().targets:
        with tempfile.TemporaryDirectory() as scratch:
            add(target, Path(scratch))


if __name__ == "__main__":
    main()

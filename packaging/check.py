"""Builds each package, installs it outside the checkout and asks it a question.

The wheel and the npm package stay in target/packages. On Linux they hold a static program, which is built with musl.
The git route installs the last commit.
"""

from __future__ import annotations

import argparse
import json
import os
import platform
import shutil
import subprocess
import sys
import tarfile
import tempfile
import time
import venv
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pack_npm import CHECKOUT, NOTICES, TARGET, VERSION, pack

PACKAGES = TARGET / "packages"
PYTHON_TOOLS = ("maturin==1.17.0", "pipx==1.21.8", "uv==0.13.15")
PROGRAM, SCRIPTS = ("crowfly.exe", "Scripts") if os.name == "nt" else ("crowfly", "bin")
ANSWER = "OrderConverter.toDto: int cents = order.getAmount();"
# One static program runs beside any glibc, beside musl, and with no C library at all.
STATIC_TARGET = f"{platform.machine()}-unknown-linux-musl" if sys.platform == "linux" else None
TARGET_OPTIONS = ["--target", STATIC_TARGET] if STATIC_TARGET else []
# Left to itself, the cc crate finds musl's compiler only on x86-64.
BUILD_VARIABLES = {f"CC_{STATIC_TARGET}": "musl-gcc"} if STATIC_TARGET else {}
WHEEL_OPTIONS = ["--compatibility", "manylinux_2_17", "musllinux_1_1"] if STATIC_TARGET else []

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Job:
    """One route's Cargo profile, and its empty folder outside the checkout."""

    profile: str
    scratch: Path


def run(*command: str | Path, cwd: Path = CHECKOUT, variables: dict[str, str] | None = None) -> str:
    program = shutil.which(command[0]) or sys.exit(f"{command[0]} is not installed")
    environment = os.environ | (variables or {})
    return subprocess.run([program, *command[1:]], cwd=cwd, env=environment, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def cargo_install(job: Job, *source: str | Path) -> Command:
    options: Command = ["--locked", "--profile", job.profile, "--target-dir", TARGET, "--root", job.scratch]
    run("cargo", "install", *options, *source, cwd=job.scratch)
    return [job.scratch / "bin" / PROGRAM]


def git(job: Job) -> Iterator[Command]:
    commit = run("git", "rev-parse", "HEAD").strip()
    # In one target folder, Cargo would take crates built from this checkout for those of the clone, and the reverse.
    clean: Command = ["cargo", "clean", "--workspace", "--profile", job.profile, "--target-dir", TARGET]
    run(*clean)
    try:
        yield cargo_install(job, "--git", CHECKOUT.as_uri(), "--rev", commit, "crowfly")
    finally:
        run(*clean)


def crates(job: Job) -> Iterator[Command]:
    run("cargo", "package", "--workspace", "--locked", "--no-verify", "--allow-dirty", "--target-dir", job.scratch)
    # The checkout's profiles let Cargo reuse its built dependencies, and patches stand in for the registry.
    manifest = (CHECKOUT / "Cargo.toml").read_text(encoding="utf-8")
    settings = [manifest[manifest.index("[profile.") :]]
    for archive in sorted((job.scratch / "package").glob("*.crate")):
        with tarfile.open(archive) as crate:
            crate.extractall(job.scratch, filter="data")
        folder, name = job.scratch / archive.stem, archive.stem.removesuffix(f"-{VERSION}")
        for notice in NOTICES:
            assert (folder / notice).read_bytes() == (CHECKOUT / notice).read_bytes(), f"{name} has another {notice}"
        if name != "crowfly":
            settings += [f"[patch.crates-io.{name}]\npath = '{folder}'", f"[profile.dev.package.{name}]\nopt-level = 0"]
    config = job.scratch / "config.toml"
    config.write_text("\n".join(settings), encoding="utf-8")
    yield cargo_install(job, "--config", config, "--path", job.scratch / f"crowfly-{VERSION}")


def wheel(job: Job) -> Iterator[Command]:
    venv.create(TARGET / "packaging", with_pip=True)
    tools = TARGET / "packaging" / SCRIPTS
    run(tools / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *PYTHON_TOOLS)
    options: Command = ["--profile", job.profile, "--out", job.scratch, *TARGET_OPTIONS, *WHEEL_OPTIONS]
    run(tools / "maturin", "build", *options, variables=BUILD_VARIABLES)
    [built] = job.scratch.glob("*.whl")
    shutil.copy(built, PACKAGES)
    yield [tools / "uvx", "--offline", "--python", sys.executable, "--cache-dir", job.scratch / "uv", "--from", built, "crowfly"]
    folders = {"PIPX_HOME": "pipx", "PIPX_BIN_DIR": "bin", "PIPX_MAN_DIR": "man", "UV_CACHE_DIR": "uv"}
    run(tools / "pipx", "install", built, cwd=job.scratch, variables={key: str(job.scratch / name) for key, name in folders.items()})
    yield [job.scratch / "bin" / PROGRAM]


def npm(job: Job) -> Iterator[Command]:
    build: Command = ["--locked", "--package", "crowfly", "--profile", job.profile, "--target-dir", TARGET, *TARGET_OPTIONS]
    run("cargo", "build", *build, variables=BUILD_VARIABLES)
    built = TARGET / (STATIC_TARGET or "") / ("debug" if job.profile == "dev" else job.profile) / PROGRAM
    program = Path(shutil.copy(built, PACKAGES))
    tarball = pack({run("node", "--print", "process.platform + '-' + process.arch").strip(): program}, PACKAGES)
    options: Command = ["--offline", "--ignore-scripts", "--cache", job.scratch / "npm"]
    yield ["npx", "--yes", *options, "--package", tarball, "crowfly"]
    run("npm", "install", "--global", *options, "--prefix", job.scratch, tarball, cwd=job.scratch)
    yield [job.scratch / ("crowfly.cmd" if os.name == "nt" else "bin/crowfly")]


def question(command: Command, scratch: Path) -> None:
    """Asks on the command line and over MCP."""
    shop = shutil.copytree(CHECKOUT / "examples/shop", scratch / "shop", dirs_exist_ok=True)
    environment = os.environ | {"CROWFLY_CACHE_DIR": tempfile.mkdtemp(dir=scratch)}
    start = [shutil.which(command[0]) or sys.exit(f"{command[0]} is not installed"), *command[1:], "--root", shop]
    expectations = [(["--version"], 0, VERSION), (["symbol", "Order.amount"], 0, ANSWER), (["symbol", "Nowhere"], 1, "Nowhere")]
    for arguments, status, text in expectations:
        done = subprocess.run([*start, *arguments], cwd=shop, env=environment, capture_output=True, encoding="utf-8", check=False)
        assert done.returncode == status and text in done.stdout, done

    meta = {"io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {}}
    call = {"name": "query_symbol", "arguments": {"symbol": "Order.amount"}, "_meta": meta}
    pipe = subprocess.PIPE
    with subprocess.Popen([*start, "serve"], cwd=shop, env=environment, stdin=pipe, stdout=pipe, encoding="utf-8") as server:
        assert server.stdin and server.stdout
        print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call}), file=server.stdin, flush=True)
        reply = server.stdout.readline()
    assert ANSWER in reply and server.returncode == 0, (server.returncode, reply)


ROUTES: dict[str, Callable[[Job], Iterator[Command]]] = {route.__name__: route for route in (git, crates, wheel, npm)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--profile", choices=["release", "dev"], default="release", help="Cargo's profile (default: release)")
    parser.add_argument("--route", choices=ROUTES, action="append", help="may be repeated (default: all)")
    arguments = parser.parse_args()
    plugin = json.loads((CHECKOUT / "crates/agents/plugin/.claude-plugin/plugin.json").read_text(encoding="utf-8"))
    assert plugin["version"] == VERSION, f"plugin.json must have the version {VERSION}"
    PACKAGES.mkdir(parents=True, exist_ok=True)
    for name in arguments.route or ROUTES:
        started = time.monotonic()
        with tempfile.TemporaryDirectory(prefix="crowfly-", ignore_cleanup_errors=True) as folder:
            job = Job(arguments.profile, Path(folder).resolve())
            for command in ROUTES[name](job):
                question(command, job.scratch)
        print(f"{name}: ok ({time.monotonic() - started:.0f} s)", flush=True)


if __name__ == "__main__":
    main()

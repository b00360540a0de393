"""Type-checks and lints the Rust code and its tests for other platforms. It compiles no C and links nothing."""

from __future__ import annotations

import argparse
import os
import subprocess

from pack_npm import CHECKOUT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="+", metavar="TARGET", help="an installed target of Rust, such as aarch64-apple-darwin")
    for target in parser.parse_args().targets:
        # Build scripts call the target's C tools, whose output only a linker would read.
        tools = {f"{tool}_{target}": "true" for tool in ("CC", "CXX", "AR")}
        command = ["cargo", "clippy", "--workspace", "--all-targets", "--locked", "--target", target, "--", "--deny", "warnings"]
        subprocess.run(command, cwd=CHECKOUT, env=os.environ | tools, check=True)
        print(f"{target}: ok", flush=True)


if __name__ == "__main__":
    main()

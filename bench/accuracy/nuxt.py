#!/usr/bin/env python3
"""Score the uses of a Nuxt application's composables and components, against what `nuxi prepare` generated.

    nuxt.py CROWFLY ROOT GENERATED [--misses]

ROOT is a checkout in which nothing is installed, and GENERATED is the `.nuxt` of a copy.
A use is a reference that spells one of Nuxt's names, unless it follows a dot, is a key or an attribute, or is
proven to mean a declaration of its own file.
"""

import argparse
import posixpath
import re
from collections import Counter
from functools import cache
from pathlib import Path

from schemas import exported

DECLARATION = r"const (\w+): [^\n]*?typeof import\(['\"]([^'\"]+)['\"]\)"


def names(declarations: Path, folder: str) -> dict[str, str]:
    """Each name that comes from below `folder`, with its module's path from the root."""
    found = re.findall(DECLARATION, declarations.read_text(encoding="utf-8"))
    paths = {name: posixpath.normpath(f".nuxt/types/{path}") for name, path in found}
    return {name: path for name, path in paths.items() if f"/{folder}/" in f"/{path}" and "node_modules" not in path}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary")
    parser.add_argument("root", type=Path)
    parser.add_argument("generated", type=Path)
    parser.add_argument("--misses", action="store_true", help="list the uses that are not exact and right")
    options = parser.parse_args()
    lines = cache(lambda path: (options.root / path).read_text(encoding="utf-8").split("\n"))
    composables = names(options.generated / "types/imports.d.ts", "composables")
    tags = re.findall(
        r"(\w+)'?: [^\n]*?typeof import\(\"([^\"]+)\"\)", (options.generated / "types/components.d.ts").read_text(encoding="utf-8")
    )
    components = {name: posixpath.normpath(f".nuxt/types/{path}") for name, path in tags if "node_modules" not in path}
    counts: Counter[tuple[str, str]] = Counter()
    for (path, line, column), answer in exported(options.binary, str(options.root)).items():
        before, rest = lines(path)[line - 1][: column - 1], lines(path)[line - 1][column - 1 :]
        name = re.split(r"[^\w$]", rest)[0]
        kind, module = ("components", components.get(name)) if before.endswith("<") else ("composables", composables.get(name))
        is_member = re.search(r"(?<!\.\.)\.$", before) or re.match(r"\w+(=\"|-|: )", rest) and not before.endswith("? ")
        is_proven = answer.resolution in ("exact", "local")
        is_right = is_proven and module is not None and answer.targets[0].startswith(module.removesuffix("/index"))
        if module is None or not is_right and (is_member or is_proven and answer.targets[0].startswith(f"{path}:")):
            continue
        counts.update([(kind, "uses"), (kind, "right" if is_right else "wrong" if is_proven else "open")])
        if options.misses and not is_right:
            print(f"{path}:{line}:{column} {name}: want {module}, got {answer.resolution} {' '.join(answer.targets[:2])}")
    for kind in ("composables", "components"):
        right, uses = counts[kind, "right"], counts[kind, "uses"]
        print(f"{kind}: {right} of {uses} exact ({100 * right / max(uses, 1):.1f}%), {counts[kind, 'wrong']} wrong")


if __name__ == "__main__":
    main()

"""The Linux kernel as a corpus, and the time that tree-sitter needs just to parse it.

Run as a program, with tree-sitter and tree-sitter-c installed, it parses the C files under the working folder.
"""

import multiprocessing
import sys
import tempfile
from pathlib import Path


def checkout() -> Path:
    from corpus import CORPORA, run

    target: Path = CORPORA / "linux-6.1"
    if not target.exists():
        with tempfile.TemporaryDirectory(dir=CORPORA) as name:
            scratch = Path(name)
            run(scratch, "apt-get", "-qq", "download", "linux-source-6.1")
            run(scratch, "dpkg", "-x", next(scratch.glob("*.deb")), ".")
            run(scratch, "tar", "xf", "usr/src/linux-source-6.1.tar.xz", "--no-same-owner")
            # Debian appends a rule that ignores everything but its own folder.
            (scratch / "linux-source-6.1/.gitignore").unlink(missing_ok=True)
            (scratch / "linux-source-6.1").rename(target)
    return target


def bare_parse_command() -> list[str]:
    from corpus import CORPORA, run

    python = CORPORA / ".tree-sitter/bin/python"
    if not python.exists():
        run(CORPORA, sys.executable, "-m", "venv", ".tree-sitter")
        run(CORPORA, python, "-m", "pip", "install", "-q", "tree-sitter==0.25.2", "tree-sitter-c==0.24.1")
    return [str(python), __file__]


def parse(path: Path) -> None:
    import tree_sitter
    import tree_sitter_c

    tree_sitter.Parser(tree_sitter.Language(tree_sitter_c.language())).parse(path.read_bytes())


if __name__ == "__main__":
    with multiprocessing.Pool() as pool:
        pool.map(parse, [path for path in Path().rglob("*.[ch]") if not path.is_symlink()], chunksize=16)

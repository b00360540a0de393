"""Two other code graphs from npm, each run with a scratch home and no telemetry."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from corpus import CORPORA
from measuring import Cost, cost, megabytes_in

QUIET = {"CI": "1", "DO_NOT_TRACK": "1", "CODEGRAPH_TELEMETRY": "0", "CODEGRAPH_NO_DOWNLOAD": "1", "NO_UPDATE_CHECK": "1"}


class Peer(NamedTuple):
    package: str
    indexing: str

    def cold_index(self, tree: Path, node: Path) -> tuple[Cost, float]:
        """The cost of a first index of a copy of the tree, and that index's megabytes."""
        program = self.installed(node)
        with tempfile.TemporaryDirectory() as scratch:
            copy = shutil.copytree(tree, Path(scratch, "tree"), symlinks=True)
            environment = QUIET | {"HOME": scratch, "PATH": f"{node / 'bin'}:/usr/bin:/bin"}
            return cost([str(program), self.indexing, "."], copy, environment), megabytes_in(copy / ".codegraph")

    def installed(self, node: Path) -> Path:
        folder = CORPORA / ".peers" / self.package.strip("@").replace("/", "-")
        program: Path = folder / "node_modules/.bin/codegraph"
        if not program.exists():
            building = {"PATH": f"{node / 'bin'}:{os.environ['PATH']}", "npm_config_nodedir": str(node), "npm_config_build_from_source": "true"}
            environment = os.environ | QUIET | building
            subprocess.run(["npm", "install", "--silent", "--prefix", folder, self.package], env=environment, check=True)
        return program


PEERS = [Peer("@optave/codegraph@3.11.2", "build"), Peer("@colbymchenry/codegraph@1.6.1", "init")]

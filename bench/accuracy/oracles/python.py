"""Ground truth for Python: Pyright's go-to-definition for every identifier that `ast` finds.

Needs Python 3.11+, Node 20 and `npm install --prefix TOOLS pyright@1.1.406`. VENV is a virtual
environment outside the corpus holding the corpus's dependencies, but not the corpus itself.
Run: python3 python.py CORPUS_ROOT OUT.tsv.gz TOOLS VENV
"""

import ast
import gzip
import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlparse

Function = ast.FunctionDef | ast.AsyncFunctionDef

# Starts Pyright 1.1.406 without its slow search for the source behind each stub: a stub is external either way.
LAUNCHER = """
const fs = require("fs"), read = fs.readFileSync;
fs.readFileSync = (file, ...rest) => String(file).endsWith("pyright-internal.js")
  ? read(file, "utf8").replace("if(!(0,p.isStubFile)(r.uri))return;", "return;")
  : read(file, ...rest);
require(process.argv[1]);
"""


class Token(NamedTuple):
    path: str
    line: int  # 1-based
    column: int  # 0-based, in code points
    name: str


@dataclass(eq=False)
class Scope:
    kind: str  # module, class or function
    local: bool
    parent: "Scope | None" = None
    receiver: "tuple[str, Scope] | None" = None  # `self` and the class it is an instance of
    names: "dict[str, list[Definition]]" = field(default_factory=lambda: defaultdict(list))
    outer: "dict[str, Scope | None]" = field(default_factory=dict)  # `global` and `nonlocal` names
    imported: set[str] = field(default_factory=set)
    setters: set[str] = field(default_factory=set)
    bases: list[Token] = field(default_factory=list)


@dataclass(eq=False)
class Definition:
    token: Token
    kind: str
    owner: Scope
    body: Scope | None = None  # of a class


Found = dict[Token, list[Definition | None]]


class Collector(ast.NodeVisitor):
    """Finds one file's definitions and its references with their roles."""

    def __init__(self, path: str, source: str) -> None:
        self.path = path
        self.lines = source.split("\n")
        self.module = self.scope = Scope("module", local=False)
        self.definitions: list[Definition] = []
        self.references: dict[Token, str] = {}
        self.aliases: set[str] = set()
        self.callees: set[ast.AST] = set()
        self.visit(ast.parse(source))

    def token(self, line: int, byte: int, name: str) -> Token:
        column = len(self.lines[line - 1].encode()[:byte].decode(errors="ignore"))
        return Token(self.path, line, column, name)

    def token_of(self, node: ast.Name | ast.Attribute) -> Token:
        if isinstance(node, ast.Name):
            return self.token(node.lineno, node.col_offset, node.id)
        assert node.end_lineno and node.end_col_offset
        return self.token(node.end_lineno, node.end_col_offset - len(node.attr.encode()), node.attr)

    def token_after(self, keyword: str, name: str, line: int) -> Token:
        for number in range(line, len(self.lines) + 1):
            if match := re.search(rf"\b{keyword}\s+({name})\b", self.lines[number - 1]):
                return Token(self.path, number, match.start(1), name)
        raise ValueError(f"{self.path}:{line}: no {keyword} {name}")

    def in_source(self, token: Token) -> bool:
        """False only inside multi-line f-strings, which `ast` misplaces before Python 3.12."""
        word = re.compile(rf"(?<!\w){token.name}\b")
        return bool(word.match(self.lines[token.line - 1], token.column))

    def define(self, token: Token, kind: str, owner: Scope | None, body: Scope | None = None) -> None:
        if owner and self.in_source(token):
            self.definitions.append(Definition(token, kind, owner, body))
            owner.names[token.name].append(self.definitions[-1])

    def refer(self, token: Token, role: str) -> None:
        if self.in_source(token):
            self.references[token] = role

    def visit_all(self, nodes: list[Any], scope: Scope) -> None:
        saved, self.scope = self.scope, scope
        for node in nodes:
            self.visit(node)
        self.scope = saved

    def inner(self) -> Scope:
        return Scope("function", True, self.scope, self.scope.receiver)

    def visit_FunctionDef(self, node: Function) -> None:
        decorators = " ".join(ast.unparse(d).partition("(")[0] for d in node.decorator_list)
        kind, inner = "function", self.inner()
        if self.scope.kind == "class":
            kind = "field" if re.search(r"property\b|\.(getter|setter|deleter)\b", decorators) else "method"
            if ".setter" in decorators:
                self.scope.setters.add(node.name)
            if (params := node.args.posonlyargs + node.args.args) and "staticmethod" not in decorators:
                inner.receiver = (params[0].arg, self.scope)
        self.define(self.token_after("def", node.name, node.lineno), kind, self.scope)
        self.callees.update(node.decorator_list)
        self.visit_all(node.decorator_list + ([node.returns] if node.returns else []), self.scope)
        self.visit_all([node.args, *node.body], inner)

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_ClassDef(self, node: ast.ClassDef) -> None:
        body = Scope("class", self.scope.local, self.scope)
        bases = [b.value if isinstance(b, ast.Subscript) else b for b in node.bases]
        body.bases = [self.token_of(b) for b in bases if isinstance(b, ast.Name | ast.Attribute)]
        self.define(self.token_after("class", node.name, node.lineno), "type", self.scope, body)
        self.callees.update(node.decorator_list)
        self.visit_all([*node.decorator_list, *node.bases, *node.keywords], self.scope)
        self.visit_all(node.body, body)

    def visit_Lambda(self, node: ast.AST) -> None:
        self.visit_all(list(ast.iter_child_nodes(node)), self.inner())

    visit_ListComp = visit_SetComp = visit_DictComp = visit_GeneratorExp = visit_Lambda

    def visit_arg(self, node: ast.arg) -> None:
        self.define(self.token(node.lineno, node.col_offset, node.arg), "", self.scope)
        self.generic_visit(node)

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> None:
        if node.name:
            self.define(self.token_after("as", node.name, node.lineno), "", self.inner())
        self.generic_visit(node)

    def visit_Global(self, node: ast.Global | ast.Nonlocal) -> None:
        self.scope.outer.update(dict.fromkeys(node.names, self.module if isinstance(node, ast.Global) else self.scope.parent))

    visit_Nonlocal = visit_Global

    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> None:
        self.scope.imported.update(alias.asname or alias.name.partition(".")[0] for alias in node.names)

    def visit_ImportFrom(self, node: ast.ImportFrom) -> None:
        self.visit_Import(node)
        for alias in node.names:
            if alias.name != "*":
                self.refer(self.token(alias.lineno, alias.col_offset, alias.name), "import")
                self.aliases.add(alias.asname or "")

    def visit_Call(self, node: ast.Call) -> None:
        self.callees.add(node.func.value if isinstance(node.func, ast.Subscript) and self.is_generic(node.func) else node.func)
        self.generic_visit(node)

    @staticmethod
    def is_generic(node: ast.Subscript) -> bool:
        """`Stack[int]()` calls Stack; `handlers[key]()` does not call handlers."""
        return bool(re.search(r"(^|\.)_?[A-Z][a-z]\w*$", ast.unparse(node.value)))

    def visit_keyword(self, node: ast.keyword) -> None:
        if node.arg:
            self.refer(self.token(node.lineno, node.col_offset, node.arg), "ref")
        self.generic_visit(node)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        node.target.ctx = ast.Load()
        self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> None:
        if isinstance(node.ctx, ast.Store):
            kind = "field" if self.scope.kind == "class" else "variable"
            self.define(self.token_of(node), kind, self.scope.outer.get(node.id, self.scope))
        elif node.id not in ("self", "cls", "super"):
            self.refer(self.token_of(node), "call" if node in self.callees else "ref")

    def visit_Attribute(self, node: ast.Attribute) -> None:
        name, owner = self.scope.receiver or ("", None)
        on_self = isinstance(node.value, ast.Name) and node.value.id == name
        if owner and on_self and isinstance(node.ctx, ast.Store) and node.attr not in owner.setters:
            self.define(self.token_of(node), "field", owner)
        else:
            self.refer(self.token_of(node), "call" if node in self.callees else "ref")
        self.generic_visit(node)


class Pyright:
    """A minimal client of Pyright's language server."""

    def __init__(self, tools: Path, root: Path) -> None:
        command = ["node", "-e", LAUNCHER, str(tools / "node_modules/pyright/langserver.index.js"), "--stdio"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        folders = [{"uri": root.as_uri(), "name": "corpus"}]
        # Offering to pull diagnostics, and never doing so, keeps the checker from running.
        capabilities = {"textDocument": {"diagnostic": {"dynamicRegistration": True}}}
        self.ask("initialize", [{"processId": None, "workspaceFolders": folders, "capabilities": capabilities}])
        self.send({"method": "initialized", "params": {}})

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> dict[str, Any]:
        assert self.process.stdout
        length = int(self.process.stdout.readline().split(b":")[1])
        while self.process.stdout.readline().strip():
            pass
        message: dict[str, Any] = json.loads(self.process.stdout.read(length))
        return message

    def ask(self, method: str, batch: list[dict[str, Any]]) -> list[Any]:
        for number, params in enumerate(batch):
            self.send({"id": number, "method": method, "params": params})
        results: dict[int, Any] = {}
        while len(results) < len(batch):
            message = self.receive()
            if "method" not in message:
                assert "error" not in message, message
                results[message["id"]] = message["result"]
            elif "id" in message:
                self.send({"id": message["id"], "result": None})
        return [results[number] for number in range(len(batch))]


def locate(root: Path, tools: Path, files: dict[str, Collector], tokens: list[Token]) -> Found:
    """Each token's definitions according to Pyright; None stands for one outside the corpus."""
    by_line: dict[tuple[str, int], list[Definition]] = defaultdict(list)
    for file in files.values():
        for definition in file.definitions:
            by_line[file.path, definition.token.line].append(definition)

    def request(token: Token) -> dict[str, Any]:
        before = files[token.path].lines[token.line - 1][: token.column + 1]
        position = {"line": token.line - 1, "character": len(before.encode("utf-16-le")) // 2}
        return {"textDocument": {"uri": (root / token.path).as_uri()}, "position": position}

    def convert(token: Token, location: dict[str, Any]) -> list[Definition | None]:
        path, start = Path(unquote(urlparse(location["uri"]).path)), location["range"]["start"]
        if start == location["range"]["end"]:  # a module
            return []
        if not path.is_relative_to(root):
            return [None]
        on_line = by_line[path.relative_to(root).as_posix(), start["line"] + 1]
        exact = [d for d in on_line if d.token.column == start["character"]]
        return [*(exact or [d for d in on_line if d.token.name == token.name and not d.kind])]

    server, found = Pyright(tools, root), {}
    try:
        for path, file in files.items():  # Pyright tokenizes a closed file anew for each request
            document = {"uri": (root / path).as_uri(), "languageId": "python", "version": 1, "text": "\n".join(file.lines)}
            server.send({"method": "textDocument/didOpen", "params": {"textDocument": document}})
        for offset in range(0, len(tokens), 200):
            batch = tokens[offset : offset + 200]
            for token, locations in zip(batch, server.ask("textDocument/definition", [request(t) for t in batch])):
                found[token] = [d for location in locations or [] for d in convert(token, location)]
    finally:
        server.process.terminate()
    return found


def ancestry(body: Scope, found: Found) -> list[Scope]:
    """A class and its bases in the corpus, in method resolution order."""
    order = [body]
    for base in (d.body for token in body.bases for d in found.get(token, []) if d and d.body and d.body is not body):
        more = ancestry(base, found)
        order = [scope for scope in order if scope not in more] + more
    return order


def judge(token: Token, role: str, found: Found) -> tuple[str, str, list[Definition]] | None:
    """The scope, kind and targets of one reference."""
    own = [d for d in found[token] if d]
    if not own:
        return ("external", "", []) if found[token] else None
    if any(d.token.name in d.owner.imported for d in own):  # an optional import's fallback: either may be meant
        return None
    targets = [sibling for d in own for sibling in d.owner.names[d.token.name]]
    named = [d for d in own if not d.owner.local]
    if role == "call":
        for body in [d.body for d in own if d.body]:
            for name in ("__init__", "__new__"):
                targets += next((s.names[name] for s in ancestry(body, found) if s.names.get(name)), [])
    return ("corpus", named[0].kind, targets) if named else ("local", "", targets)


def main(corpus: Path, out: Path, tools: Path, venv: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(shutil.copytree(corpus, Path(scratch).resolve() / "corpus"))
        config = {"venvPath": str(venv.parent), "venv": venv.name, "extraPaths": ["src"], "pythonVersion": "3.11", "pythonPlatform": "All"}
        (root / "pyrightconfig.json").write_text(json.dumps(config))
        paths = sorted(p.relative_to(root).as_posix() for p in root.rglob("*.py"))
        files = {p: Collector(p, (root / p).read_text(encoding="utf-8")) for p in paths}
        defined = {d.token.name for f in files.values() for d in f.definitions if not d.owner.local}
        wanted = defined.union(*(f.aliases for f in files.values()))
        roles = {t: role for f in files.values() for t, role in f.references.items() if t.name in wanted}
        found = locate(root, tools, files, sorted(roles))

    rows = ["path\tline\tcolumn\tname\trole\tscope\tkind\ttargets\n"]
    for token, role in sorted(roles.items()):
        verdict = judge(token, role, found)
        if not verdict or (verdict[0] != "corpus" and token.name not in defined):
            continue
        scope, kind, targets = verdict
        assert all(files[t.path].in_source(t) for t in [token, *(d.token for d in targets)])
        joined = "|".join(dict.fromkeys(f"{d.token.path}:{d.token.line}" for d in targets))
        rows.append(f"{token.path}\t{token.line}\t{token.column + 1}\t{token.name}\t{role}\t{scope}\t{kind}\t{joined}\n")
    out.write_bytes(gzip.compress("".join(rows).encode(), mtime=0))
    print(f"{len(files)} files, {len(rows) - 1} rows")


if __name__ == "__main__":
    main(*(Path(argument).resolve() for argument in sys.argv[1:5]))

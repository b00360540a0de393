"""Ground truth for a Rust crate, from rust-analyzer driven over LSP.
Needs cargo, rust-analyzer and the standard library source on PATH's toolchain (conda-forge: rust
and rust-src, 1.95.0); cargo fetches the dependencies and nothing is compiled. All features are on.
Code that cfg turns off gets no rows, but its definitions count as equally right targets.
Run: python3 rust.py CORPUS_ROOT OUT.tsv.gz   (CORPUS_ROOT holds Cargo.toml and is left untouched)
"""
import gzip
import json
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

OPTIONS = {
    "cargo": {"features": "all", "buildScripts": {"enable": False}},
    "procMacro": {"enable": False},
    "cachePriming": {"enable": False},
    "checkOnSave": False,
    "semanticHighlighting": {"doc": {"comment": {"inject": {"enable": False}}}},
}
# Kinds by rust-analyzer's semantic token type, and by the syntax node that a name belongs to.
SEMANTIC_KINDS = {
    "function": "function", "method": "method", "macro": "macro", "property": "field",
    "enumMember": "field", "const": "variable", "static": "variable", "struct": "type",
    "enum": "type", "union": "type", "interface": "type", "typeAlias": "type",
}
SYNTAX_KINDS = {
    "FN": "function", "MACRO_RULES": "macro", "RECORD_FIELD": "field", "VARIANT": "field",
    "CONST": "variable", "STATIC": "variable", "STRUCT": "type", "ENUM": "type", "UNION": "type",
    "TRAIT": "type", "TYPE_ALIAS": "type",
}


class Server:
    def __init__(self, root):
        self.process = subprocess.Popen(
            ["rust-analyzer"], cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        capabilities = {
            "general": {"positionEncodings": ["utf-8"]},
            "textDocument": {"diagnostic": {}},
            "experimental": {"serverStatusNotification": True},
        }
        self.legend = self.ask(
            "initialize", rootUri=root.as_uri(), capabilities=capabilities,
            initializationOptions=OPTIONS)["capabilities"]["semanticTokensProvider"]["legend"]
        self.send(method="initialized", params={})
        while not (status := self.receive().get("params") or {}).get("quiescent"):
            pass
        assert status["health"] == "ok", status

    def send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        length = int(self.process.stdout.readline().split(b":")[1])
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(length))

    def ask(self, method, **params):
        self.send(id=0, method=method, params=params)
        while "method" in (reply := self.receive()):
            pass
        assert "error" not in reply, (method, params, reply)
        return reply.get("result")

    def close(self):
        self.send(id=0, method="shutdown")
        self.send(method="exit")
        self.process.communicate()


@dataclass(eq=False)
class Token:
    """An identifier. Line and byte column are 0-based; ancestors run from the token outwards."""
    uri: str
    path: str
    line: int
    byte: int
    column: int
    name: str
    ancestors: list
    semantic: str
    modifiers: set
    inactive: bool

    def __post_init__(self):
        self.nodes = [node["kind"] for node in self.ancestors]
        self.local = "BLOCK_EXPR" in self.nodes
        self.kind = ""  # of the definition, where this token names one
        if self.nodes[1] == "NAME":
            self.kind = SYNTAX_KINDS.get(self.nodes[2], "")
            if self.nodes[2:4] == ["FN", "ASSOC_ITEM_LIST"]:
                self.kind = "method"
        elif "declaration" in self.modifiers:  # defined by a macro from one of its arguments
            self.kind = SEMANTIC_KINDS.get(self.semantic, "")
            if self.kind == "function" and "associated" in self.modifiers:
                self.kind = "method"
        self.local = self.local or not self.kind

    def key(self):
        """Equal for definitions that differ only by cfg."""
        return self.path, self.name, self.kind, *(n.get("title") for n in self.ancestors[3:])


def children(node):
    return [c for c in node.get("children", ()) if c["kind"] not in ("WHITESPACE", "COMMENT")]


def read_tokens(server, root, file):
    source, document = file.read_bytes().replace(b"\r\n", b"\n"), {"uri": file.as_uri()}
    lines = source.split(b"\n")
    semantics, line, byte = {}, 0, 0
    data = server.ask("textDocument/semanticTokens/full", textDocument=document)["data"]
    for down, right, _, kind, bits in zip(*[iter(data)] * 5):
        line, byte = line + down, right if down else byte + right
        modifiers = {m for i, m in enumerate(server.legend["tokenModifiers"]) if bits >> i & 1}
        semantics[line, byte] = server.legend["tokenTypes"][kind], modifiers
    inactive = [
        [(d["range"][end]["line"], d["range"][end]["character"]) for end in ("start", "end")]
        for d in server.ask("textDocument/diagnostic", textDocument=document)["items"]
        if d.get("code") == "inactive-code"]

    def walk(node, ancestors):
        ancestors = [node, *ancestors]
        if node["type"] == "Token" or node["kind"] == "PATH":
            node["text"] = source[node["start"][0]:node["end"][0]].decode()
        elif node["kind"] in ("IMPL", "MODULE", "VARIANT", *SYNTAX_KINDS):
            node["title"] = tuple(
                source[c["start"][0]:c["end"][0]] for c in children(node)
                if c["kind"] == "NAME" or node["kind"] == "IMPL" and c["kind"].endswith("_TYPE"))
        if node["kind"] == "IDENT":
            at = line, byte = tuple(node["start"][1:])
            column = len(lines[line][:byte].decode())
            assert lines[line].decode().startswith(node["text"], column), (file, at)
            yield Token(
                document["uri"], file.relative_to(root).as_posix(), line, byte, column, node["text"],
                ancestors, *semantics.get(at, ("", set())), any(a <= at < b for a, b in inactive))
        elif node["kind"] != "STRING":
            for child in children(node):
                yield from walk(child, ancestors)

    tree = server.ask("rust-analyzer/viewSyntaxTree", textDocument=document)
    return list(walk(json.loads(tree), []))


def role(token):
    nodes = token.nodes
    if "USE" in nodes:
        return "import"
    if nodes[1] == "TOKEN_TREE":
        return role_in_macro(token)
    called = (
        nodes[2] == "METHOD_CALL_EXPR"
        or nodes[2:5] == ["PATH_SEGMENT", "PATH", "MACRO_CALL"]
        or nodes[2:6] == ["PATH_SEGMENT", "PATH", "PATH_EXPR", "CALL_EXPR"])
    return "call" if called else "ref"


def in_matches_pattern(token):
    """Whether the token stands after the first comma of a matches!(..)."""
    for inner, tree, outer in zip(token.ancestors, token.ancestors[1:], token.ancestors[2:]):
        before = [s.get("text") for s in children(tree) if s["start"] < inner["start"]]
        head = [s.get("text") for s in children(outer) if s["start"] < tree["start"]]
        if head[-2:] == ["matches", "!"] and "," in before:
            return True
    return False


def role_in_macro(token):
    """Macro arguments are unparsed: name(..), name::<..>(..) and name!(..) are calls, bar patterns."""
    if "ATTR" in token.nodes:
        return "ref"
    siblings = children(token.ancestors[1])
    after = "".join(
        s.get("text") or children(s)[0]["text"] for s in siblings
        if s["start"] > token.ancestors[0]["start"])
    if token.semantic in ("enumMember", "struct"):
        if in_matches_pattern(token):
            return "ref"
        called = after.startswith("(") and not after.startswith(("(=", "(|", "(if"))
    else:
        generic = token.semantic in ("function", "method") and after.startswith("::<")
        called = generic or after.startswith(("(", "!(", "![", "!{"))
    return "call" if called else "ref"


def own_associated_type(token, neighbours):
    """For Self::Name, the impl's own `type Name = ..`: rust-analyzer gives only the trait's."""
    if token.nodes[2:4] != ["PATH_SEGMENT", "PATH"] or "IMPL" not in token.nodes:
        return []
    if token.ancestors[3]["text"] != f"Self::{token.name}":
        return []
    impl = token.ancestors[token.nodes.index("IMPL")]
    return [
        t for t in neighbours
        if t.name == token.name and t.nodes[1:3] == ["NAME", "TYPE_ALIAS"]
        and "IMPL" in t.nodes and t.ancestors[4] is impl]


def resolve(server, token, tokens, aliases):
    """Returns the scope and the defining tokens, or None where the token is not to be judged."""
    shorthand = token.nodes[1:4] == ["NAME", "IDENT_PAT", "RECORD_PAT_FIELD"]
    defining = "declaration" in token.modifiers or token.nodes[1:3] == ["NAME", "RENAME"]
    if token.inactive or defining and not shorthand:
        return None
    if token.semantic in ("", "namespace", "unresolvedReference", "toolModule", "builtinAttribute"):
        return None
    own = own_associated_type(token, tokens[token.uri].values())
    # Asked first because "go to definition" sends into(), parse() and to_string() on to an impl.
    if not own and (token.semantic == "builtinType" or "defaultLibrary" in token.modifiers):
        return "external", []
    places = server.ask(
        "textDocument/definition", textDocument={"uri": token.uri},
        position={"line": token.line, "character": token.byte}) or []
    inside = [p for p in places if p["uri"] in tokens]
    found = [tokens[p["uri"]].get(tuple(p["range"]["start"].values())) for p in inside]
    found = own + [
        t for t in found
        if t and t is not token and t.semantic != "namespace"
        and (t.nodes[1] == "NAME" or "declaration" in t.modifiers)
        and (t.name == token.name or token.name in aliases and t.kind)]
    if shared := [t for t in found if not t.local]:  # Point { x } names a field and a local
        return "corpus", shared
    if len(inside) < len(places) and not own:
        return "external", []
    if found and len(found) == len(inside):
        return "local", found
    return None


def rows(root):
    server = Server(root)
    files = sorted(root.rglob("*.rs"), key=str)
    tokens = {
        file.as_uri(): {(t.line, t.byte): t for t in read_tokens(server, root, file)} for file in files}
    every = [t for by_position in tokens.values() for t in by_position.values()]
    names = {t.name for t in every if not t.local}
    aliases = {t.name for t in every if t.nodes[1:3] == ["NAME", "RENAME"]}
    variants = defaultdict(list)
    for t in every:
        if t.inactive and not t.local:
            variants[t.key()].append(t)
    for token in every:
        if token.name not in names and token.name not in aliases:
            continue
        scope, targets = resolve(server, token, tokens, aliases) or (None, [])
        if scope == "corpus":
            targets += variants[targets[0].key()]
        elif not scope or token.name not in names:
            continue
        yield (token.path, token.line + 1, token.column + 1, token.name, role(token), scope,
               targets[0].kind if targets else "",
               "|".join(dict.fromkeys(f"{t.path}:{t.line + 1}" for t in targets)))
    server.close()


def main(corpus, out):
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / "crate"
        shutil.copytree(corpus, root)
        subprocess.run(["cargo", "fetch", "--quiet"], cwd=root, check=True)
        table = [["path", "line", "column", "name", "role", "scope", "kind", "targets"], *sorted(rows(root))]
    text = "".join("\t".join(map(str, row)) + "\n" for row in table)
    Path(out).write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main(*sys.argv[1:])

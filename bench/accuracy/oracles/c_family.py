# Ground truth for C and C++: what clang says each identifier spelled in the corpus refers to.
# Needs libclang and its Python binding (Debian: python3-clang-16 libclang-16-dev libclang-common-16-dev).
# Every .c/.cc/.cpp file is one translation unit; one with a compile error is reported and left out.
# Run: /usr/bin/python3 c_family.py CORPUS_ROOT OUT.tsv.gz [clang flags, paths relative to the root]
import collections
import ctypes
import functools
import gzip
import os
import re
import sys
from pathlib import Path

from clang.cindex import Cursor, Diagnostic, File, Index, TranslationUnit, c_object_p, conf
from clang.cindex import CursorKind as K

RECORDS = {K.STRUCT_DECL, K.UNION_DECL, K.CLASS_DECL, K.CLASS_TEMPLATE, K.CLASS_TEMPLATE_PARTIAL_SPECIALIZATION}
TAGS = RECORDS | {K.ENUM_DECL}
ALIASES = {K.TYPEDEF_DECL, K.TYPE_ALIAS_DECL, K.TYPE_ALIAS_TEMPLATE_DECL}
FUNCTIONS = {K.FUNCTION_DECL, K.FUNCTION_TEMPLATE, K.CXX_METHOD, K.CONSTRUCTOR, K.DESTRUCTOR, K.CONVERSION_FUNCTION}
PARAMETERS = {K.PARM_DECL, K.LABEL_STMT, K.TEMPLATE_TYPE_PARAMETER, K.TEMPLATE_NON_TYPE_PARAMETER,
              K.TEMPLATE_TEMPLATE_PARAMETER}
DECLARATIONS = TAGS | ALIASES | FUNCTIONS | PARAMETERS | {K.VAR_DECL, K.FIELD_DECL, K.ENUM_CONSTANT_DECL,
                                                          K.MACRO_DEFINITION}
USES = {K.DECL_REF_EXPR, K.MEMBER_REF_EXPR, K.MEMBER_REF, K.TYPE_REF, K.TEMPLATE_REF, K.LABEL_REF, K.VARIABLE_REF,
        K.OVERLOADED_DECL_REF, K.MACRO_INSTANTIATION}
WORD = re.compile(rb"[A-Za-z_]\w*")
OPENS = re.compile(rb"\s*\(")
OPENS_TEMPLATE = re.compile(rb"\s*(<[^;{}()]*>\s*)?[({]")

Token = collections.namedtuple("Token", "path line offset name")
Declared = collections.namedtuple("Declared", "kind local is_tag is_definition usr")
declared: dict[Token, Declared] = {}  # by the name token of a declaration
redeclared: dict[Token, set[Token]] = collections.defaultdict(set)  # the tokens that declare the same thing
defined: dict[str, set[Token]] = collections.defaultdict(set)  # USR -> name tokens of its definitions
uses: dict[Token, tuple[str, set[Token]]] = {}  # the role, and name tokens of the targets; none if external
macro_uses: dict[Token, tuple[str, set[Token]]] = {}


@functools.cache
def relative(name):
    path = os.path.relpath(os.path.realpath(name))
    return None if path.startswith("..") else path


@functools.cache
def source(path):
    return Path(path).read_bytes()


def kind_of(cursor):
    try:
        return cursor.kind
    except ValueError:  # the binding lacks some of libclang's kinds
        return None


def position(cursor):
    """Where a macro argument is written; for a token of a macro body, where the macro is invoked."""
    file, line, offset = c_object_p(), ctypes.c_uint(), ctypes.c_uint()
    conf.lib.clang_getFileLocation(cursor.location, ctypes.byref(file), ctypes.byref(line), None, ctypes.byref(offset))
    return relative(File(file).name) if file else None, line.value, offset.value


def name_of(cursor):
    return cursor.spelling.partition("<")[0]


def token(cursor, name):
    """The token at the cursor, if it is in the corpus and spells `name`."""
    path, line, offset = position(cursor)
    word = path and WORD.match(source(path), offset)
    return Token(path, line, offset, name) if word and word[0].decode() == name else None


def is_local(cursor):
    if kind_of(cursor) in PARAMETERS:
        return True
    parent = cursor.semantic_parent
    if parent is None or kind_of(parent) not in TAGS:
        return parent is not None and kind_of(parent) in FUNCTIONS
    unnamed = parent.kind in RECORDS and conf.lib.clang_Cursor_isAnonymous(parent)
    return unnamed and not conf.lib.clang_Cursor_isAnonymousRecordDecl(parent) or is_local(parent)


def declare(cursor, kind):
    here = token(cursor, name_of(cursor))
    if not here:
        return
    member = cursor.semantic_parent is not None and kind_of(cursor.semantic_parent) in TAGS
    label = ("macro" if kind == K.MACRO_DEFINITION else "" if kind in PARAMETERS
             else "type" if kind in TAGS | ALIASES
             else ("method" if member else "function") if kind in FUNCTIONS
             else "field" if member else "variable")
    is_definition = cursor.is_definition()
    declared.setdefault(here, Declared(label, is_local(cursor), kind in TAGS, is_definition, cursor.get_usr()))
    if is_definition:
        defined[cursor.get_usr()].add(here)
    same = [] if kind in PARAMETERS or kind == K.MACRO_DEFINITION else [cursor.canonical]
    if kind in ALIASES:  # typedef struct Foo Foo: one name for one thing
        same.append(cursor.underlying_typedef_type.get_declaration())
    for other in same:
        if there := token(other, here.name):
            group = redeclared[here] | redeclared[there] | {here, there}
            redeclared.update(dict.fromkeys(group, group))


def constructors(parent, siblings, target):
    """For a type name that is being constructed: the chosen constructor, or all of them inside a template."""
    for call in [parent] if kind_of(parent) == K.CALL_EXPR else siblings:
        while kind_of(call) == K.UNEXPOSED_EXPR and (inner := next(call.get_children(), None)) is not None:
            call = inner
        chosen = call.referenced if kind_of(call) == K.CALL_EXPR else None
        if chosen is not None and chosen.kind == K.CONSTRUCTOR and name_of(chosen) == name_of(target):
            return [chosen]
    return [c for c in target.get_children() if kind_of(c) == K.CONSTRUCTOR]


def takes_arguments(macro):
    path, _, offset = position(macro)  # libclang's own answer is wrong after an #undef
    return not path or source(path).startswith(b"(", offset + len(macro.spelling))


def use(cursor, kind, parent, siblings):
    importing = kind_of(parent) == K.USING_DECLARATION
    if kind == K.OVERLOADED_DECL_REF:
        count = conf.lib.clang_getNumOverloadedDecls(cursor)
        targets = [conf.lib.clang_getOverloadedDecl(cursor, i) for i in range(count) if count == 1 or importing]
        for target in targets:
            target._tu = cursor._tu
    else:
        targets = [t for t in [cursor.referenced] if t is not None]
    if not targets or kind_of(targets[0]) not in DECLARATIONS:
        return
    target = targets[0]
    here = token(cursor, name_of(target))
    if not here or here.name == "operator":
        return
    text, end = source(here.path), here.offset + len(here.name)
    if kind in (K.TYPE_REF, K.TEMPLATE_REF):
        creating = kind_of(parent) in (K.CXX_NEW_EXPR, K.CXX_FUNCTIONAL_CAST_EXPR, K.CALL_EXPR, K.CONSTRUCTOR)
        bare_new = kind_of(parent) == K.CXX_NEW_EXPR and re.match(rb"\s*[;,)]", text[end:end + 80])
        call = creating and (bare_new or OPENS_TEMPLATE.match(text, end))
        if call:
            targets += constructors(parent, siblings, target)
    elif kind == K.MACRO_INSTANTIATION:
        call = OPENS.match(text, end) and takes_arguments(target)
    else:
        call = kind != K.MEMBER_REF and (OPENS_TEMPLATE if target.kind in FUNCTIONS else OPENS).match(text, end)
    tokens = {token(t, here.name) for t in targets} - {None}
    if tokens or not position(target)[0]:  # a name that a macro body declares has no token, so no row
        table = macro_uses if kind == K.MACRO_INSTANTIATION else uses
        table.setdefault(here, ("import" if importing else "call" if call else "ref", set()))[1].update(tokens)


def walk(cursor, parent, siblings):
    kind = kind_of(cursor)
    if kind in DECLARATIONS:
        declare(cursor, kind)
    elif kind in USES:
        use(cursor, kind, parent, siblings)
    children = list(cursor.get_children())
    for i, child in enumerate(children):
        walk(child, cursor, children[i + 1:i + 9])


def answers(target):
    """Prototypes and definition, joined across translation units; a type's forward declarations do not count."""
    group = {t for t in redeclared[target] | {target} if t in declared}
    for usr in {declared[t].usr for t in group} - {declared[t].usr for t in group if declared[t].is_definition} - {""}:
        group |= {t for d in defined[usr] for t in redeclared[d] | {d} if t in declared}
    return {t for t in group if declared[t].is_definition or not declared[t].is_tag} or group


def rows():
    names = {t.name for t, d in declared.items() if not d.local}
    for here, (role, targets) in sorted({**uses, **macro_uses}.items()):
        if here in declared or any(t not in declared for t in targets):
            continue
        first = min((declared[t] for t in targets), key=lambda d: (d.local, d.kind != "type", d.kind), default=None)
        scope = "external" if not first else "local" if first.local else "corpus"
        if scope == "corpus" or here.name in names:
            text = source(here.path)
            column = len(text[text.rfind(b"\n", 0, here.offset) + 1:here.offset].decode(errors="replace")) + 1
            places = sorted({(t.path, t.line) for target in targets for t in answers(target)})
            yield (here.path, here.line, column, here.name, role, scope, first.kind if first else "",
                   "|".join(f"{path}:{line}" for path, line in places))


def main(root, out, *flags):
    out = os.path.abspath(out)
    os.chdir(root)
    sys.setrecursionlimit(20000)
    index, seen = Index.create(), set()
    for name in "isAnonymous", "isAnonymousRecordDecl":
        getattr(conf.lib, "clang_Cursor_" + name).argtypes = [Cursor]
    for path in sorted(str(p) for p in Path().rglob("*") if p.suffix in (".c", ".cc", ".cpp")):
        standard = "-std=gnu11" if path.endswith(".c") else "-std=gnu++17"
        unit = index.parse(path, [standard, "-w", *flags], options=TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD)
        if error := next((d for d in unit.diagnostics if d.severity >= Diagnostic.Error), None):
            print(f"left out {path}: {error.spelling}", file=sys.stderr)
            continue
        top, fresh = unit.cursor, set()
        for cursor in top.get_children():
            place = position(cursor)
            if place[0] and place not in seen:  # each piece of a header is read once
                fresh.add(place)
                walk(cursor, top, [])
        seen |= fresh
    lines = ["path\tline\tcolumn\tname\trole\tscope\tkind\ttargets", *("\t".join(map(str, row)) for row in rows())]
    Path(out).write_bytes(gzip.compress("\n".join(lines).encode() + b"\n", mtime=0))


if __name__ == "__main__":
    main(*sys.argv[1:])

#!/usr/bin/env python3
"""Time crowfly on files made to hurt it, in each language, and check that the other files still answer.

    run.py CROWFLY [FILTER]

Each question is a process of its own, and the first one indexes. Linux only.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

N = 100_000
MAX_SECONDS = 5
MAX_MEGABYTES = 2048

# Where an expression goes, in each language.
FRAMES = {
    "py": "def f(a):\n    return {}\n",
    "ts": "export function f(a) {{ return {}; }}\n",
    "vue": "<script setup>const b = {};</script>\n",
    "java": "class A {{ int f(A a) {{ return {}; }} }}\n",
    "go": "package p\nfunc f(a int) int {{ return {} }}\n",
    "rs": "fn f(a: u8) -> u8 {{ {} }}\n",
    "c": "int f(int a) {{ return {}; }}\n",
    "cpp": "int f(int a) {{ return {}; }}\n",
    "cs": "class A {{ int f(A a) {{ return {}; }} }}\n",
    "kt": "fun f(a: Int) = {}\n",
    "php": "<?php function f($a) {{ return {}; }}\n",
    "rb": "def f(a)\n  {}\nend\n",
    "swift": "func f(a: Int) -> Int {{ return {} }}\n",
    "scala": "object A {{ def f(a: Int) = {} }}\n",
    "dart": "int f(int a) {{ return {}; }}\n",
    "m": "#import <a.h>\nint f(int a) {{ return {}; }}\n",
    "tf": "locals {{\n  f = {}\n}}\n",
    "mdx": "# Title\n\n{{{}}}\n",
    "ipynb": '{{"cells": [{{"cell_type": "code", "source": "b = {}"}}]}}',
    "lua": "function f(a) return {} end\n",
    "sh": "f() {{ echo $(( {} )); }}\n",
    "ex": "defmodule A do\n  def f(a), do: {}\nend\n",
}
EXPRESSIONS = {
    "nested brackets": "(" * N + "f(a)" + ")" * N,
    "nested lists": "[" * N + "f(a)" + "]" * N,
    "nested blocks": "{" * N + "f(a)" + "}" * N,
    "nested calls": "f(" * N + "a" + ")" * N,
    "unclosed brackets": "f([{" * N,
    "long sum": " + ".join(["f(a)"] * N),
    "long chain": "a" + ".f()" * N,
    "many prefixes": "- " * N + "f(a)",
    "many arguments": "f(" + ", ".join(["a"] * N) + ")",
    "many angles": "f<" * N + "a",
}
RUBY = {
    "rb nested classes": "class A\n" * N + "def f; end\n" + "end\n" * N,
    "rb nested do blocks": "def f; end\n" + "f do\n" * 3000 + "f\n" + "end\n" * 3000,
    "rb nested strings": "def f = " + '"#{' * N + "f" + '}"' * N,
    "rb nested targets": "(" * N + "f" + ", a)" * N + ", b = 1\n",
    "rb nested patterns": "case f\nin " + "[" * N + "a" + "]" * N + "\nend\n",
    "rb long condition": "def f = (1 if " + " && ".join(["f"] * N) + ")\n",
    "rb many branches": "def f\nif f\n" + "elsif f\n" * N + "end\nend\n",
    "rb many variables": "def f\n" + "".join(f"a{n} = f\n" for n in range(N // 10)) + "end\n",
    "rb many assignments": "class A\ndef f\n" + "@f = @f.f\n" * (N // 50) + "end\nend\n",
    "rb a long line of ancestors": "".join(f"class A{n + 1} < A{n}; def f = super; end\n" for n in range(500)),
    "rb modules that include each other": "".join(
        f"module M{n}; include M{(n + 1) % 200}, M{(n + 7) % 200}; def f = g; end\n" for n in range(200)
    ),
    "erb unclosed tags": "<% f " * N,
    "rbs nested types": "class A\n  def f: () -> " + "Array[" * N + "\nend\n",
    "rbs an error in every line": "f ? ?\n" * N,
}


def inputs() -> Iterator[tuple[str, str, str]]:
    for extension, frame in FRAMES.items():
        for shape, expression in EXPRESSIONS.items():
            yield extension, shape, frame.format(expression)
    for shape, text in RUBY.items():
        yield shape.partition(" ")[0], shape.partition(" ")[2], text
    yield "ts", "an error in every statement", "f(a b);\n" * (10 * N)
    doubling = "macro_rules! m { ($($t:tt)*) => { fn f() {} m!($($t)* $($t)*); m!($($t)*); } }\n"
    yield "rs", "a macro that doubles", doubling + "m!(f);\n" * 100
    module = "pub mod m{0} {{ use crate::made::*; pub fn g(a: A) {{ f(a); }} }} pub use m{0}::*;\n"
    yield "rs", "globs that lead to each other", "pub fn f() {}\n" + "".join(map(module.format, range(500)))
    yield "go", "nested allocations", "package p\nvar f = " + "new(" * (N // 10) + "1" + ")" * (N // 10)
    yield "mdx", "unclosed code spans", "".join("`" * (n % 40 + 1) + " f " for n in range(N))
    yield "ipynb", "many cells", '{"cells": [' + '{"cell_type": "code", "source": "f()"},' * N + "{}]}"
    php = {
        "long chain of calls": "$a" + "->f()" * 5_000 + ";",
        "many branches": "function g($a) {" + "if ($a instanceof A) { $a = f($a); $b['k'] = $a; }" * 10_000 + "$a->f(); }",
        "nested closures": "f(fn($a) => " * N + "1" + ")" * N + ";",
        "nested docblock": "/** @return " + "array<" * N + " */ function g() {}",
        "many classes": "".join(f"class A{n + 1} extends A{n} {{ function f() {{ return $this->f(); }} }}" for n in range(300)),
        "many namespaces": "".join(f"namespace N{n} {{ class A {{ function f() {{}} }} }}" for n in range(10_000)),
        "mixins in a circle": "/** @mixin B */ class A {} /** @mixin A\n * @mixin B */ class B {} (new A)->f();",
        "nested groups of routes": "Route::prefix('a')->group(function () { Route::get('b', 'f');" * 100 + "});" * 100,
    }
    for shape, code in php.items():
        yield "php", shape, f"<?php {code}"
    blade = {"unclosed directives": "@if(f(", "unclosed echoes": "{{ f(", "open blocks": "@if(f($a)) ", "open tags": '<x-f :a="f(1)" '}
    for shape, piece in blade.items():
        yield "blade.php", shape, piece * N
    kotlin = {
        "nested receivers": "fun g(a: Int) = " + "a.run { f(this) + " * 2000 + "1" + " }" * 2000,
        "nested templates": "val b = " + '"${f(' * N + "1" + ')}"' * N,
        "many smart casts": "fun g(a: Any) {\n" + "if (a is Int) f(a)\n" * 20_000 + "}",
        "many overloads": "".join(f"class A{n}\nfun A{n}.f(a: A{n}) = a.f(this)\n" for n in range(2_000)),
        "values in a chain": "val a0 = f(1)\n" + "".join(f"val a{n + 1} = f(a{n})\n" for n in range(10_000)),
        "types in a circle": "typealias A = List<B>\ntypealias B = A\nclass C : D()\nclass D : C()\nval a = C().f()",
    }
    for shape, code in kotlin.items():
        yield "kt", shape, f"fun f(a: Int) = a\n{code}\n"
    yield "py", "50 MB line", "f = 1; " * (50_000_000 // 7)


def measure(command: list[str], cache: str) -> tuple[float, float, int]:
    """Seconds, peak megabytes and exit code."""
    started = time.monotonic()
    process = subprocess.Popen(command, env={"CROWFLY_CACHE_DIR": cache}, stdout=subprocess.DEVNULL)
    resource.prlimit(process.pid, resource.RLIMIT_CPU, (3 * MAX_SECONDS, 3 * MAX_SECONDS))
    resource.prlimit(process.pid, resource.RLIMIT_DATA, (8 << 30, 8 << 30))
    _, status, usage = os.wait4(process.pid, 0)
    return time.monotonic() - started, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=os.path.abspath)
    parser.add_argument("filter", nargs="?", default="", help="only inputs whose label starts so, such as py")
    args = parser.parse_args()
    rows: list[tuple[float, float, str]] = []
    failures = 0
    for extension, shape, text in inputs():
        if not f"{extension} {shape}".startswith(args.filter):
            continue
        with tempfile.TemporaryDirectory() as root, tempfile.TemporaryDirectory() as cache:
            Path(root, f"hostile.{extension}").write_text(text)
            Path(root, "plain.py").write_text("def f(): ...\ndef other(): f()\n")
            for question in (["symbol", "other"], ["symbol", "f"], ["callers", "f"]):
                seconds, megabytes, code = measure([args.binary, "--root", root, *question], cache)
                label = f"{extension} {shape}, {' '.join(question)}"
                rows.append((seconds, megabytes, label))
                if code != 0 or seconds > MAX_SECONDS or megabytes > MAX_MEGABYTES:
                    print(f"FAILED {label}: exit {code}, {seconds:.1f} s, {megabytes:.0f} MB", flush=True)
                    failures += 1
                    break
    slowest, largest = max(rows), max(rows, key=lambda row: row[1])
    print(f"{len(rows)} runs, {failures} failed")
    print(f"slowest: {slowest[0]:.1f} s ({slowest[2]})\nlargest: {largest[1]:.0f} MB ({largest[2]})")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())

// A small application in two services, with a cycle, a crowd of callers, and names that look like markup.

import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { isolated } from "./harness.mjs";

export const MARKUP = "<img src=x onerror=alert(1)></text></svg><script>alert(2)</script>";

const FILES = {
  "api/pyproject.toml": '[project]\nname = "apiary"\n',
  "api/schema.sql": "CREATE TABLE harvest (id int, grams int);\n",
  "api/routes/__init__.py": "",
  "api/routes/hives.py": `from fastapi import FastAPI

from farm.harvest import collect

app = FastAPI()


@app.post("/hives/{hive}/harvest")
def post_harvest(hive: int):
    return collect(hive)
`,
  "api/farm/__init__.py": "",
  "api/farm/harvest.py": `from farm.scales import Scale
from store.ledger import record, total


def collect(hive):
    """Weighs the honey of a hive, and writes it down."""
    grams = Scale().weigh(hive)
    record(grams)
    return total()


def limit():
    return 9000
`,
  "api/farm/scales.py": `def tare():
    return 12


class Scale:
    def weigh(self, hive):
        return hive * 100 - tare()


def inspect(tool):
    return tool.weigh(1)
`,
  "api/farm/labels.py": `def label():
    return "${MARKUP}"  # 蜂蜜
`,
  "api/farm/jars.py": `from farm.labels import label\n${Array.from({ length: 40 }, (_, it) => `\n\ndef jar_${it}():\n    return label()\n`).join("")}`,
  "api/store/__init__.py": "",
  "api/store/ledger.py": `import sqlite3

connection = sqlite3.connect("farm.db")


def record(grams):
    connection.execute("INSERT INTO harvest (grams) VALUES (?)", (grams,))


def total():
    return connection.execute("SELECT sum(grams) FROM harvest").fetchone()


def is_full():
    from farm.harvest import limit

    return total() > limit()
`,
  "api/tests/test_harvest.py": `from farm.harvest import collect


def test_collects():
    assert collect(1)
`,
  "web/package.json": '{"name": "web"}\n',
  "web/client.ts": `export function harvest(hive: number) {
  return fetch(\`/hives/\${hive}/harvest\`, { method: "POST" });
}
`,
  "web/page.ts": `import { harvest } from "./client";

export function onClick() {
  return harvest(1);
}
`,
  "web/a & b #1.ts": 'import { harvest } from "./client";\n\nexport const first = () => harvest(2);\n',
};

export class Fixture {
  home = mkdtempSync(join(tmpdir(), "crowfly-view-"));
  root = join(this.home, "apiary");

  constructor() {
    for (const [path, text] of Object.entries(FILES)) this.write(path, text);
    this.git("init", "--quiet");
    this.commit();
  }

  write(path, text) {
    mkdirSync(dirname(join(this.root, path)), { recursive: true });
    writeFileSync(join(this.root, path), text);
  }

  replace(path, old, text) {
    const before = readFileSync(join(this.root, path), "utf8");
    if (!before.includes(old)) throw new Error(`${path} has no ${old}`);
    this.write(path, before.replace(old, text));
  }

  git(...words) {
    const user = ["-c", "user.name=test", "-c", "user.email=test@localhost"];
    execFileSync("git", [...user, ...words], { cwd: this.root, env: isolated(this.home), stdio: "ignore" });
  }

  commit() {
    this.git("add", "--all");
    this.git("commit", "--quiet", "--message", "Change");
  }

  remove() {
    rmSync(this.home, { recursive: true, maxRetries: 3 });
  }
}

#!/usr/bin/env node
// Runs this platform's program, which is inside the package.

import { spawn } from "node:child_process";
import { constants } from "node:os";
import { fileURLToPath } from "node:url";

const platform = `${process.platform}-${process.arch}`;
const name = process.platform === "win32" ? "crowfly.exe" : "crowfly";
const program = fileURLToPath(new URL(`native/${platform}/${name}`, import.meta.url));

const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.on(signal, () => child.kill(signal));
}
child.on("exit", (code, signal) => process.exit(code ?? 128 + constants.signals[signal]));
child.on("error", (error) => {
  console.error(`crowfly: this package has no program that runs on ${platform} (${error.code}). Build one with cargo install.`);
  // As a shell would. Claude Code takes 2, crowfly's own code for errors, as a hook's veto.
  process.exit(127);
});

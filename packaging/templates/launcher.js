#!/usr/bin/env node
// Runs the program from the package that npm chose for this platform.

import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { constants } from "node:os";

const require = createRequire(import.meta.url);

/**
 * @param {string} message
 * @param {string} hint
 * @returns {never}
 */
function fail(message, hint) {
  console.error(`error: ${message}\nhint: ${hint}`);
  process.exit(1);
}

/** @returns {string} */
function findProgram() {
  const manifest = JSON.parse(readFileSync(new URL("package.json", import.meta.url), "utf8"));
  const platform = `${process.platform}-${process.arch}`;
  const name = `${manifest.name}-${platform}`;
  if (!(name in manifest.optionalDependencies)) {
    fail(`skillshelf has no build for ${platform}`, "Build it from its source with cargo.");
  }
  const file = process.platform === "win32" ? "skillshelf.exe" : "skillshelf";
  try {
    return require.resolve(`${name}/${file}`);
  } catch {
    fail(`the package ${name} is missing`, `Install ${manifest.name} again, with --include=optional.`);
  }
}

const program = findProgram();

// The terminal sends these to the program as well. If they ended the launcher, the shell would get the terminal back
// while the program still has it.
process.on("SIGINT", () => {});
process.on("SIGQUIT", () => {});

process.on("SIGTERM", () => child.kill("SIGTERM"));
process.on("SIGHUP", () => child.kill("SIGHUP"));

const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot run ${program}: ${error.message}`, "Install the package again."));
child.on("exit", (code, signal) => process.exit(signal ? 128 + constants.signals[signal] : code));

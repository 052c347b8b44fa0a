import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { expect } from "vitest";
import which from "which";
import { writeFiles } from "../../support/scratch.ts";

const REACHES_ORIGIN = /(^| )(ls-remote|fetch|push|clone) (?!--get-url)/;

/** Puts a git on the machine's PATH that logs each call. Gives the way to count them, and those of them that use a remote. */
export function countGit(machine) {
  const log = join(machine.folder, "git-calls");
  const real = which.sync("git", { path: machine.env.PATH });
  writeFiles(machine.folder, { "git-calls": "", "shim/git": `#!/bin/sh\necho "$*" >>'${log}'\nexec '${real}' "$@"\n` });
  machine.env.PATH = `${join(machine.folder, "shim")}:${machine.env.PATH}`;
  return () => {
    const calls = readFileSync(log, "utf8").split("\n").slice(0, -1);
    return { all: calls.length, remote: calls.filter((call) => REACHES_ORIGIN.test(call)).length };
  };
}

/** Gives the way to ask how often abcd has started git since it was last asked, and for how long at least one was running. */
export function timeGit(machine) {
  const log = join(machine.folder, "git-spans");
  machine.env.NODE_OPTIONS = `--require "${join(import.meta.dirname, "git-spans.cjs")}"`;
  machine.env.ABCD_GIT_SPANS = log;
  return () => {
    const lines = readFileSync(log, "utf8").split("\n").slice(0, -1);
    writeFileSync(log, "");
    const spans = lines.map((line) => line.split(" ").map(Number)).sort(([a], [b]) => a - b);
    let [ms, countedTo] = [0, 0];
    for (const [start, end] of spans) {
      ms += Math.max(0, end - Math.max(start, countedTo));
      countedTo = Math.max(countedTo, end);
    }
    return { calls: spans.length, ms };
  };
}

/** Returns once the counts have stood still for `quietMs`. */
export async function untilQuiet(counts, quietMs) {
  for (let before = ""; JSON.stringify(counts()) !== before; await delay(quietMs)) before = JSON.stringify(counts());
}

/** Returns once the counts have moved. */
export async function untilCalled(counts) {
  const before = counts();
  await expect.poll(counts, { interval: 20 }).not.toEqual(before);
}

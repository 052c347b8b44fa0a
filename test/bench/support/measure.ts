import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { cliPath } from "../../support/scratch.ts";

const MODE = import.meta.env.MODE;

/** A size, and ten times it. `--mode full` adds the larger where that `isSlow`; `--mode smoke` takes only a hundredth. */
export function sizes(size, { isSlow = false } = {}) {
  if (MODE === "smoke") return [Math.ceil(size / 100)];
  return isSlow && MODE !== "full" ? [size] : [size, size * 10];
}

/** Adds a row to the table. */
export function record({ task }, row) {
  task.meta.rows = [...(task.meta.rows ?? []), row];
}

export const ABCD = `node '${cliPath}'`;

/** Runs shell text in the repository. The shell times it, so that the cost of starting from this process is no part. */
export async function timed({ machine, root }, script, env = {}) {
  const [output, times] = [join(machine.folder, "output"), join(machine.folder, "times")];
  const timing = `set -e; TIMEFORMAT='%3R %3U %3S'; { time { ${script}\n} >'${output}' 2>&3; } 3>&2 2>'${times}'`;
  const result = await machine.run(["bash", "-c", timing], { cwd: root, env });
  expect(result, result.all).toMatchObject({ exitCode: 0 });
  const [real, user, system] = readFileSync(times, "utf8").split(" ").map(Number);
  return { ms: real * 1000, cpuMs: (user + system) * 1000, stdout: readFileSync(output, "utf8") };
}

export function median(values, key = (value) => value) {
  return values.toSorted((a, b) => key(a) - key(b))[Math.floor(values.length / 2)];
}

/** The median run of each. They take turns, so that a change in the machine's load falls on all alike. */
export async function inTurns(runs, ...measures) {
  const results = measures.map(() => []);
  for (let run = 0; run < runs; run++)
    for (const [index, measure] of measures.entries()) results[index].push(await measure(run));
  return results.map((each) => median(each, ({ ms }) => ms));
}

export function number(value, digits = 0) {
  return value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export function duration(ms) {
  return ms < 1000 ? `${number(ms)} ms` : `${number(ms / 1000, 2)} s`;
}

/** The cells of a row whose target is a multiple of its baseline. */
export function atMostTimes(times, abcd, baseline, baselineName) {
  return {
    abcd: `${duration(abcd.ms)}, ${number(abcd.ms / baseline.ms, 1)} times`,
    baseline: `${duration(baseline.ms)}: ${baselineName}`,
    target: `at most ${times} times`,
    isMet: abcd.ms <= times * baseline.ms,
  };
}

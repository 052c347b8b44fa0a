import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { cloneAt } from "../git/clone.ts";
import { changedPaths } from "../git/history.ts";
import { removeFolder } from "../system/files.ts";
import { runLogged } from "../system/run-logged.ts";
import { type GateClone, type GateSetting, type Preflight, prepareGateClone, stepsOf } from "./gate-clone.ts";

/** The same steps without the work. They run only when asked for, and only as far as the step that is asked about. */
export interface BaseRun {
  fails(step: number): Promise<boolean>;
  /** Of the files that a step has changed in `work`, those that it does not change in the same way without the work. */
  changedForWorkAlone(step: number, paths: readonly string[], work: GateClone): Promise<string[]>;
  close(): Promise<void>;
}

const CLOCK_TICK_MS = 1_000;

export function baseRun(preflight: Preflight, setting: GateSetting): BaseRun {
  const { checkout, config, base, commit, logs } = preflight;
  const folder = `${preflight.clone}-base`;
  const failures: boolean[] = [];
  let clone: GateClone | undefined;

  // The earlier steps run too, since a gate may need what they build.
  async function runThrough(last: number): Promise<GateClone> {
    if (!clone) await cloneAt(checkout, folder, base);
    clone ??= await prepareGateClone(setting, folder, "base");
    for (const step of stepsOf(config).slice(failures.length, last + 1))
      failures.push((await runLogged(step, clone, join(logs, "base.log"))).failure !== undefined);
    return clone;
  }

  return {
    async fails(step) {
      await runThrough(step);
      return failures[step] === true;
    },
    async changedForWorkAlone(step, paths, work) {
      const ran = await runThrough(step);
      const [onBase, inWork] = [
        new Set(await ran.files.changed()),
        new Set(await changedPaths(checkout.root, base, commit)),
      ];
      const alone = paths.filter((path) => !onBase.has(path));
      const differing = new Map<string, string[]>();
      for (const path of paths.filter((each) => onBase.has(each))) {
        const lines = await ran.files.changedLines(path);
        if (isAmong(await work.files.changedLines(path), lines)) continue;
        if (inWork.has(path)) alone.push(path);
        else differing.set(path, lines);
      }

      // A generated file may hold the time. One that differs between two runs on the base says nothing of the work.
      const again = differing.size > 0 ? stepsOf(config)[step] : undefined;
      if (again) await delay(CLOCK_TICK_MS).then(() => runLogged(again, ran, join(logs, "base.log")));
      for (const [path, lines] of differing)
        if (isDeepStrictEqual(await ran.files.changedLines(path), lines)) alone.push(path);
      return alone;
    },
    async close() {
      await clone?.close();
      await removeFolder(folder);
    },
  };
}

/** Each of `lines` is matched by one of `others` of its own. */
function isAmong(lines: readonly string[], others: readonly string[]): boolean {
  const left = new Map<string, number>();
  for (const line of others) left.set(line, (left.get(line) ?? 0) + 1);
  for (const line of lines) left.set(line, (left.get(line) ?? 0) - 1);
  return [...left.values()].every((count) => count >= 0);
}

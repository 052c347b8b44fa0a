import { mkdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { withLock } from "../../../adapters/system/lock.ts";
import { testMachine } from "../../support/scratch.ts";

const YEAR_MS = 365 * 86_400_000;

test("after the clock is set back, a dead holder's lock is taken, and a live holder's is not", async () => {
  const { folder } = testMachine();
  const [dead, live] = [join(folder, "dead"), join(folder, "live")];
  mkdirSync(`${dead}.lock`);
  utimesSync(`${dead}.lock`, new Date(), new Date());
  await withLock(live, async () => {
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() - YEAR_MS, shouldAdvanceTime: true });
    onTestFinished(() => void vi.useRealTimers());
    const take = (path) => withLock(path, async () => "taken", 12_000).catch(({ code }) => code);
    expect(await Promise.all([take(dead), take(live)])).toEqual(["taken", "ELOCKED"]);
  });
});

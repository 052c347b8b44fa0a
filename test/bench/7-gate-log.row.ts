import { readFileSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { project, pushByHand } from "../support/hand-off.ts";
import { benchMachine } from "../support/scratch.ts";
import { number, record } from "./support/measure.ts";

const LOG_BYTES = 500e6;

/** The most memory that a new worker ever holds, in MB, over the collect of work whose gate prints `bytes` and fails. */
async function peakWith(bytes) {
  const gate = { name: "loud", run: `grep -q 5 total.txt || { yes A line of output. | head -c ${bytes}; exit 1; }` };
  const repository = await project(benchMachine(), { config: { gates: [gate] } });
  pushByHand(repository, (clone) => clone.work({ "total.txt": "6\n" }));
  const abcd = async (...args) => (await repository.abcd([...args, "--json"])).json;
  expect((await abcd("collect", "iss-1")).reason.code).toBe("gate-failed");
  expect(statSync((await abcd("show", "iss-1", "--log")).logs[0].path).size).toBe(bytes);
  const status = readFileSync(`/proc/${(await abcd("server", "status")).workerPid}/status`, "utf8");
  await abcd("server", "stop");
  return (/^VmHWM:\s*(\d+)/m.exec(status)[1] * 1024) / 1e6;
}

test("a gate's long log", async (context) => {
  const [quiet, loud] = [await peakWith(1000), await peakWith(LOG_BYTES)];
  record(context, {
    what: `The worker's peak memory, with a gate log of ${LOG_BYTES / 1e6} MB`,
    abcd: `${number(loud)} MB`,
    baseline: `${number(quiet)} MB: with a log of 1 kB`,
    target: "the same, within 10%",
    isMet: loud <= quiet * 1.1,
  });
});

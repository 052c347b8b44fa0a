import { expect, test } from "vitest";
import { reasonFor } from "../../domain/refusal.ts";
import { DRAIN, drainId, HAND_BACK_SIGNAL, handOffId, STATUS_QUERY, taskQueue } from "../../workflows/contract.ts";
import { recordHistory } from "../support/histories.ts";
import { failure, HOUR, randomId, workflowServer } from "../support/workflows.ts";

const server = workflowServer();
const hours = (count) => server.scale(count * HOUR, 8 * HOUR);
const REPORTED = {
  report: { state: "handed-back", channel: "branch", finishedAt: "2026-12-01T11:30:00Z", summary: "" },
  reportId: "b",
};

/**
 * Drains a backlog with the real hand-off workflow as its children. Each entry says how that issue goes: "passes",
 * "waits" (for a signal), a refusal code for its launch, or an answer of the turn other than "sent".
 */
async function drain(backlog, { parallel = 1, until = null, history } = {}, drive = async () => {}) {
  const queue = backlog.map((fate, index) => ({ item: `iss-${index + 1}`, fate }));
  const [turns, launched, byRequest] = [[], [], new Map()];
  const activities = {
    async nextIssue(_, turn) {
      turns[turn] ??= queue.shift();
      if (!turns[turn]) return { is: "exhausted" };
      const { item, fate } = turns[turn];
      if (["passed-over", "handed-back", "judge-failed"].includes(fate)) return { is: fate };
      const request = randomId();
      byRequest.set(request, turns[turn]);
      return { is: "sent", item, request };
    },
    putBack: async (_, turn) => void queue.unshift({ ...turns[turn], fate: "passes" }),
    closeDrain: async () => {},
    check: async (request) => ({
      facts: {},
      deadlineMs: byRequest.get(request).fate === "waits" ? hours(1000) : 0,
      collect: "manual",
    }),
    reserve: async () => hours(5000),
    async launch(request) {
      const { item, fate } = byRequest.get(request);
      if (!["passes", "waits"].includes(fate)) throw failure(reasonFor(fate, {}));
      launched.push(item);
      return { id: item, link: null };
    },
    readReport: async () => REPORTED,
    release: async () => {},
  };
  return server.withWorker(activities, async (home) => {
    const place = { home, origin: "origin" };
    const { workflow } = server.env.client;
    const end = until && new Date((await server.env.currentTimeMs()) + hours(until)).toISOString();
    const args = [{ ...place, request: randomId(), parallel, until: end }];
    const handle = await workflow.start(DRAIN, { workflowId: drainId(place), taskQueue: taskQueue(home), args });
    const becomes = (expected) => expect.poll(() => handle.query(STATUS_QUERY)).toMatchObject(expected);
    const child = (item) => workflow.getHandle(handOffId(place, item));
    await drive({ handle, becomes, launched, child });
    const result = await handle.result();
    const firstRun = workflow.getHandle(handle.workflowId, handle.firstExecutionRunId);
    if (history) await recordHistory(history, firstRun);
    return { result, launched, firstRun: (await firstRun.describe()).status.name };
  });
}

test("one bad issue never stops the rest, and a success ends a run of failures", async () => {
  const backlog = [
    "host-refused",
    "embargoed",
    "judge-failed",
    "passes",
    "host-refused",
    "passed-over",
    "handed-back",
    "passes",
  ];
  const { result, launched } = await drain(backlog, { history: "drain-finished" });
  expect(result).toMatchObject({ state: "finished", reason: null, turns: 8 });
  expect(launched).toEqual(["iss-4", "iss-8"]);
});

test("three failures in a row pause the drain until it is resumed", async () => {
  const { launched } = await drain(
    ["host-refused", "judge-failed", "host-refused", "passes"],
    {},
    async ({ handle, becomes, launched }) => {
      await becomes({ state: "paused", reason: { code: "three-failures" }, turns: 3 });
      expect(launched).toEqual([]);
      await handle.signal("resume");
    },
  );
  expect(launched).toEqual(["iss-4"]);
});

test("an expired login pauses it at once, and that issue is taken again on resume", async () => {
  const { launched } = await drain(
    ["host-login-expired", "passes"],
    { history: "drain-paused" },
    async ({ handle, becomes }) => {
      await becomes({ state: "paused", reason: { code: "host-login-expired" }, running: [] });
      await handle.signal("resume");
    },
  );
  expect(launched).toEqual(["iss-1", "iss-2"]);
});

test("a drain that is still paused when its 8 hours are up ends", async () => {
  const { result, launched } = await drain(["host-login-expired", "passes"], { until: 8 });
  expect([result.state, result.reason.code, launched]).toEqual(["finished", "host-login-expired", []]);
});

test("it keeps to --parallel, takes nothing while paused, and its hand-offs outlive a stop", async () => {
  const { result, launched } = await drain(
    ["waits", "waits", "waits", "waits"],
    { parallel: 2, history: "drain-stopped" },
    async ({ handle, becomes, child }) => {
      await becomes({ running: ["iss-1", "iss-2"] });
      await child("iss-1").signal(HAND_BACK_SIGNAL);
      await becomes({ running: ["iss-2", "iss-3"] });
      await handle.signal("pause");
      await child("iss-2").signal(HAND_BACK_SIGNAL);
      await becomes({ state: "paused", running: ["iss-3"] });
      await handle.signal("stop");
      await expect.poll(async () => (await handle.describe()).status.name).toBe("COMPLETED");
      await child("iss-3").signal(HAND_BACK_SIGNAL);
      expect((await child("iss-3").result()).state).toBe("handed-back");
    },
  );
  expect([result.state, launched.sort()]).toEqual(["stopped", ["iss-1", "iss-2", "iss-3"]]);
});

test("a long drain continues as new, and loses no issue on the way", async () => {
  const { result, launched, firstRun } = await drain(["passes", ...Array(80).fill("passed-over"), "passes"], {
    history: "drain-continued",
  });
  expect([firstRun, result.turns, launched]).toEqual(["CONTINUED_AS_NEW", 82, ["iss-1", "iss-82"]]);
});

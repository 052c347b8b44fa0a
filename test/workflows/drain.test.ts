import { expect, test } from "vitest";
import { reasonFor } from "../../domain/refusal.ts";
import {
  DRAIN,
  drainId,
  HAND_BACK_SIGNAL,
  handOffId,
  SCHEDULED_DRAIN,
  STATUS_QUERY,
  scheduleId,
  taskQueue,
} from "../../workflows/contract.ts";
import { recordHistory } from "../support/histories.ts";
import { deferred, failure, HOUR, randomId, workflowServer } from "../support/workflows.ts";

const server = workflowServer();
const hours = (count) => server.scale(count * HOUR, 8 * HOUR);
const REPORTED = {
  report: { state: "handed-back", channel: "branch", finishedAt: "2026-12-01T11:30:00Z", summary: "" },
  reportId: "b",
};

/**
 * Drains a backlog with the real hand-off workflow as its children. Each entry says how that issue goes: "passes",
 * "waits" (for a signal), a refusal code for its launch, or an answer of the turn other than "sent".
 * `overrides` is given the stand-in activities, and replaces some.
 */
async function drain(
  backlog,
  { parallel = 1, until = null, history, overrides = () => ({}) } = {},
  drive = async () => {},
) {
  const queue = backlog.map((fate, index) => ({ item: `iss-${index + 1}`, fate }));
  const [turns, launched, told, byRequest] = [[], [], [], new Map()];
  const activities = {
    async nextIssue(_, turn) {
      turns[turn] ??= queue.shift();
      if (!turns[turn]) return { is: "exhausted" };
      const { item, fate, putBackFor } = turns[turn];
      if (["passed-over", "handed-back", "judge-failed", "failed"].includes(fate)) return { is: fate };
      const request = randomId();
      byRequest.set(request, turns[turn]);
      return { is: "sent", item, request, putBackFor };
    },
    async putBack(_, turn, reason) {
      const { item, fate } = turns[turn];
      queue.unshift({ item, fate: fate === "step-gave-up" ? fate : "passes", putBackFor: reason?.code });
    },
    closeDrain: async () => {},
    tellOfDrain: async (_, { state }) => void told.push(state),
    check: async (request) => ({
      facts: {},
      deadlineMs: byRequest.get(request).fate === "waits" ? hours(1000) : 0,
      collect: "manual",
    }),
    reserve: async () => hours(5000),
    async launch(request) {
      const { item, fate } = byRequest.get(request);
      // As its last try would, since the waits between tries are real ones while a test polls.
      if (!["passes", "waits"].includes(fate))
        throw Object.assign(failure(reasonFor(fate, {})), { nonRetryable: true });
      launched.push(item);
      return { id: item, link: null };
    },
    readReport: async () => REPORTED,
    release: async () => {},
    tellPerson: async () => {},
  };
  return server.withWorker({ ...activities, ...overrides(activities) }, async (home) => {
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
    return { result, launched, told, firstRun: (await firstRun.describe()).status.name };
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
  const { launched, told } = await drain(
    ["host-login-expired", "passes"],
    { history: "drain-paused" },
    async ({ handle, becomes }) => {
      await becomes({ state: "paused", reason: { code: "host-login-expired" }, running: [] });
      await handle.signal("resume");
    },
  );
  expect(launched).toEqual(["iss-1", "iss-2"]);
  expect(told).toEqual(["paused", "finished"]);
});

test.runIf(server.skipsTime)(
  "a rate limit with no end is backed off from, and pauses the drain only after a day",
  async () => {
    const refusedFor =
      (count) =>
      ({ launch }) => ({
        launch: (request) =>
          count-- > 0
            ? Promise.reject(failure({ ...reasonFor("host-rate-limited", {}), retryAt: null }))
            : launch(request),
      });
    const brief = await drain(["passes", "passes"], { overrides: refusedFor(4), history: "drain-rate-limited" });
    expect([brief.launched, brief.told]).toEqual([["iss-1", "iss-2"], ["finished"]]);
    const overrides = () => ({
      nextIssue: () => Promise.reject(failure({ ...reasonFor("host-rate-limited", {}), retryAt: null })),
    });
    expect((await drain([], { overrides })).told).toEqual(["paused", "finished"]);
  },
);

test.runIf(server.skipsTime)("a week of nights: each is one drain, but for the one that cannot begin", async () => {
  const [begun, drained, missed] = [[], [], []];
  const activities = {
    async beginRun() {
      if (begun.push(randomId()) === 3) throw failure(reasonFor("no-drain-rule", {}));
      return { request: begun.at(-1), parallel: 1, until: null };
    },
    missRun: async (_, { code }) => void missed.push(code),
    nextIssue: async () => ({ is: "exhausted" }),
    closeDrain: async (request) => void drained.push(request),
    tellOfDrain: async () => {},
  };
  // This server has no Schedules, so the test starts each run as one would.
  await server.withWorker(activities, async (home) => {
    const input = { home, origin: "origin", request: randomId() };
    for (let night = 1; night <= 7; night++) {
      const options = { workflowId: `${scheduleId(input)}-${night}`, taskQueue: taskQueue(home), args: [input] };
      const handle = await server.env.client.workflow.start(SCHEDULED_DRAIN, options);
      await handle.result();
      if (night === 1) await recordHistory("scheduled-drain", handle);
      await server.env.sleep(24 * HOUR);
    }
  });
  expect([drained, missed]).toEqual([begun.toSpliced(2, 1), ["no-drain-rule"]]);
});

test("a drain that is still paused when its 8 hours are up ends", async () => {
  const { result, launched } = await drain(["host-login-expired", "passes"], { until: 8 });
  expect([result.state, result.reason.code, launched]).toEqual(["finished", "host-login-expired", []]);
});

/** The second issue is held up while `isHeld` says so. */
const heldUp =
  (isHeld, mayEndSoon) =>
  ({ nextIssue }) => ({
    nextIssue: async (request, turn) =>
      turn > 0 && isHeld() ? { is: "held-up", mayEndSoon } : nextIssue(request, turn),
  });

test("an issue that the drain's own hand-off holds up is taken when that one ends", async () => {
  let [isHeld, looks] = [true, 0];
  const overrides = heldUp(() => ++looks && isHeld, false);
  const { result, launched } = await drain(["waits", "passes"], { parallel: 2, overrides }, async ({ child }) => {
    await expect.poll(() => looks).toBeGreaterThan(0);
    isHeld = false;
    await child("iss-1").signal(HAND_BACK_SIGNAL);
  });
  expect([result.turns, launched]).toEqual([2, ["iss-1", "iss-2"]]);
});

test.runIf(server.skipsTime)("it looks again for other work to end, but only if that may be soon", async () => {
  let looks = 0;
  const soon = await drain(["passed-over", "passes"], { overrides: heldUp(() => ++looks < 4, true) });
  expect([soon.result.turns, soon.launched]).toEqual([2, ["iss-2"]]);
  const never = await drain(["passed-over", "passes"], { overrides: heldUp(() => true, false) });
  expect([never.result.state, never.result.turns, never.launched]).toEqual(["finished", 1, []]);
});

// The server skips no time after this test, so those that need it come first.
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

test("issues that could not be taken, or whose hand-off git failed, count as failures and pause only in threes", async () => {
  const { launched } = await drain(["failed", "git-failed", "failed", "passes"], {}, async ({ handle, becomes }) => {
    await becomes({ state: "paused", reason: { code: "three-failures" }, turns: 3 });
    await handle.signal("resume");
  });
  expect(launched).toEqual(["iss-4"]);
});

test("a step that gives up pauses the drain once, and fails the issue when it gives up on it again", async () => {
  const { launched } = await drain(["step-gave-up", "passes"], {}, async ({ handle, becomes }) => {
    await becomes({ state: "paused", reason: { code: "step-gave-up" }, running: [] });
    await handle.signal("resume");
    await becomes({ state: "finished", resumes: 1 });
  });
  expect(launched).toEqual(["iss-2"]);
});

test("a session on a broken cloud machine pauses the drain, which has its issue put back for that reason", async () => {
  const reason = reasonFor("wrong-place", {});
  const [ends, putBackFor] = [[reason], []];
  const overrides = ({ putBack }) => ({
    readReport: async () => (ends.length > 0 ? Promise.reject(failure(ends.pop())) : REPORTED),
    putBack: (...args) => putBackFor.push(args[2]) && putBack(...args),
  });
  const { launched } = await drain(["passes", "passes"], { overrides }, async ({ handle, becomes }) => {
    await becomes({ state: "paused", reason: { blame: "host" }, running: [] });
    await handle.signal("resume");
  });
  expect([launched, putBackFor]).toEqual([["iss-1", "iss-1", "iss-2"], [reason]]);
});

test("an issue that is put back just as the backlog runs out is still taken", async () => {
  const [asked, answer] = [deferred(), deferred()];
  const overrides = ({ nextIssue, launch }) => ({
    async nextIssue(request, turn) {
      const next = await nextIssue(request, turn);
      if (next.is === "exhausted") {
        asked.resolve();
        await answer.promise;
      }
      return next;
    },
    launch: (request) => asked.promise.then(() => launch(request)),
  });
  const { launched } = await drain(["host-login-expired"], { parallel: 2, overrides }, async ({ handle, becomes }) => {
    await becomes({ state: "paused", running: [] });
    answer.resolve();
    await handle.signal("resume");
  });
  expect(launched).toEqual(["iss-1"]);
});

test("an issue whose own hand-off the person is running is recorded as passed over", async () => {
  const given = [];
  const overrides = ({ nextIssue }) => ({
    async nextIssue(request, turn) {
      const next = await nextIssue(request, turn);
      return turn === 1 ? { ...next, item: "iss-1" } : next;
    },
    giveWay: async (_, turn) => void given.push(turn),
  });
  await drain(["waits", "passes"], { parallel: 2, overrides }, async ({ becomes, child }) => {
    await becomes({ isExhausted: true });
    await child("iss-1").signal(HAND_BACK_SIGNAL);
  });
  expect(given).toEqual([1]);
});

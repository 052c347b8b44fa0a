import { Context } from "@temporalio/activity";
import { expect, test } from "vitest";
import { reasonFor } from "../../domain/refusal.ts";
import { HAND_BACK_SIGNAL, HAND_OFF, handOffOptions, STATUS_QUERY } from "../../workflows/contract.ts";
import { recordHistory } from "../support/histories.ts";
import { failure, HOUR, randomId, workflowServer } from "../support/workflows.ts";

const server = workflowServer();
const hours = (count) => server.scale(count * HOUR, 12 * HOUR);

const reported = (state = "handed-back") => ({
  report: { state, channel: "branch", finishedAt: "2026-12-01T11:30:00Z", summary: "Done." },
  reportId: "blob",
});
const LANDING = { branch: "collect/iss-1", commit: "a".repeat(40), worktree: "/clone", receipt: null };
const refuses =
  (code, fillings = {}) =>
  async () => {
    throw failure(reasonFor(code, fillings));
  };

async function untilCancelled() {
  const beat = setInterval(() => Context.current().heartbeat(), 50);
  await Context.current().cancelled.finally(() => clearInterval(beat));
}

/** Runs one hand-off whose activities succeed unless `overrides` says otherwise. `drive` plays the outside world. */
async function handOff(
  { from = "check", collect = "auto", deadline = 24, start, history, ...overrides },
  drive = async () => {},
) {
  const [calls, told] = [[], []];
  const standIns = {
    check: async () => ({
      facts: { title: "A title", attempt: "a1" },
      deadlineMs: hours(deadline),
      startMs: start && hours(start),
      collect,
    }),
    // No renewal falls due at a deadline: the test server loses a workflow task that cancels a timer just as it fires.
    reserve: async () => hours(26),
    renew: async () => {},
    launch: async () => ({ id: "s1", link: null }),
    readReport: async () => reported(),
    adopt: async () => reported(),
    endSession: async () => "The session was stopped.",
    collect: async () => LANDING,
    preflight: async () => "/receipt",
    release: async () => {},
    nextAttempt: async () => null,
    tellPerson: async (_request, { state }) => void told.push(state),
    ...overrides.activities,
  };
  const activities = Object.fromEntries(
    Object.entries(standIns).map(([name, run]) => [name, (...args) => calls.push(name) && run(...args)]),
  );
  return server.withWorker(activities, async (home) => {
    const input = { home, origin: "origin", request: randomId(), item: "iss-1", from };
    const handle = await server.env.client.workflow.start(HAND_OFF, handOffOptions(input, new Date()));
    const reaches = (state) => expect.poll(async () => (await handle.query(STATUS_QUERY)).state).toBe(state);
    const closes = () => expect.poll(async () => (await handle.describe()).status.name).not.toBe("RUNNING");
    await drive({ handle, reaches, closes, calls, signal: () => handle.signal(HAND_BACK_SIGNAL) });
    const result = await handle.result();
    if (history)
      await recordHistory(history, server.env.client.workflow.getHandle(handle.workflowId, handle.firstExecutionRunId));
    const at = (state) => Date.parse(result.timeline.find((entry) => entry.state === state).at);
    return {
      result,
      calls,
      told,
      steps: calls.filter((name) => !["renew", "tellPerson"].includes(name)),
      at,
      events: (await handle.fetchHistory()).events.length,
    };
  });
}

/** Time skips while a test awaits the result, and could fire the timer that a signal is cancelling. So the run must close first. */
const signalled = ({ signal, closes }) => signal().then(closes);

test("a signal ends the wait at once, and the work is collected, checked and released", async () => {
  const { result, steps } = await handOff(
    { deadline: 240, history: "hand-off-passed" },
    async ({ reaches, signal, handle }) => {
      await reaches("working");
      expect(await handle.query(STATUS_QUERY)).toMatchObject({
        title: "A title",
        session: { id: "s1" },
        deadline: expect.any(String),
      });
      await signal();
      await reaches("passed");
    },
  );
  expect(steps).toEqual(["check", "reserve", "launch", "readReport", "collect", "preflight", "release"]);
  expect(result.timeline.map(({ state }) => state)).toEqual([
    "checking",
    "launching",
    "working",
    "handed-back",
    "preflight",
    "passed",
  ]);
  expect(result).toMatchObject({ reason: null, deadline: null, landing: { ...LANDING, receipt: "/receipt" } });
});

test("silence times out after 24 hours, with one last look, a renewal at half the lease and a short history", async () => {
  const { result, calls, steps, at, events } = await handOff({
    history: "hand-off-timed-out",
    activities: { readReport: async () => null },
  });
  expect(result).toMatchObject({ state: "timed-out", reason: { code: "no-report" } });
  expect(result.reason.message).toContain("The session was stopped.");
  expect(at("timed-out") - at("working")).toBeGreaterThanOrEqual(hours(24));
  expect(steps).toEqual(["check", "reserve", "launch", "readReport", "endSession", "release"]);
  expect(calls[3]).toBe("renew");
  expect(events).toBeLessThan(150);
});

test("a session that never starts is told of once, waited for to the deadline, and not launched again", async () => {
  const { result, steps, told } = await handOff({
    start: 6,
    history: "hand-off-never-started",
    activities: { readReport: async () => null },
  });
  expect(told).toEqual(["working", "timed-out"]);
  expect(result.reason).toMatchObject({ code: "no-report", message: expect.stringContaining("never have started") });
  expect(steps).toEqual(["check", "reserve", "launch", "readReport", "readReport", "endSession", "release"]);
});

test("a sign of life confirms a launch that named no session, and a hint during that look is not lost", async () => {
  const startedAt = "2026-12-01T10:00:00Z";
  let hint = async () => {};
  const answers = [async () => hint().then(() => ({ startedAt })), async () => reported()];
  const { result } = await handOff(
    {
      start: 120,
      deadline: 240,
      history: "hand-off-started",
      activities: { launch: async () => null, readReport: () => answers.shift()() },
    },
    async ({ signal, reaches }) => {
      hint = signal;
      await signal();
      await reaches("passed");
    },
  );
  expect(result.startedAt).toBe(startedAt);
  expect(result.timeline.map(({ state }) => state).slice(2, 5)).toEqual(["unconfirmed", "working", "handed-back"]);
});

test("the look at the deadline finds a report that nobody signalled", async () => {
  expect((await handOff({})).result.state).toBe("passed");
});

test("a signal is only a hint: with no report on the remote, the wait goes on", async () => {
  const answers = [null, reported()];
  const { result, at } = await handOff(
    { activities: { readReport: async () => answers.shift() } },
    async ({ signal, calls }) => {
      await signal();
      await expect.poll(() => calls).toContain("readReport");
    },
  );
  expect(result.state).toBe("passed");
  expect(at("handed-back") - at("working")).toBeGreaterThanOrEqual(hours(24));
});

test("a remote that cannot be reached at the deadline is not taken for silence", async () => {
  let looks = 0;
  const readReport = async () => (++looks < 3 ? refuses("origin-unreachable")() : reported());
  expect((await handOff({ activities: { readReport } })).result.state).toBe("passed");
});

test("a launch that names no session is unconfirmed, waits, and is not repeated", async () => {
  const { result, steps, told } = await handOff({ activities: { launch: async () => null } }, signalled);
  expect(told).toEqual(["unconfirmed", "passed"]);
  expect(result.timeline[2].state).toBe("unconfirmed");
  expect(result.state).toBe("passed");
  expect(steps.filter((name) => name === "launch")).toHaveLength(1);
});

test.each([
  ["check", "embargoed", "refused", ["check", "release"]],
  ["reserve", "item-held", "refused", ["check", "reserve", "release"]],
  ["launch", "host-login-expired", "refused", ["check", "reserve", "launch", "release"]],
  ["readReport", "session-ended", "failed", ["check", "reserve", "launch", "readReport", "release"]],
  ["collect", "conflict", "failed", ["check", "reserve", "launch", "readReport", "collect", "release"]],
])("a refusal in %s (%s) is not retried, ends %s, and leaves no reservation", async (step, code, state, expected) => {
  const { result, steps } = await handOff(
    { history: `hand-off-${code}`, activities: { [step]: refuses(code) } },
    ({ signal, closes }) => signal().then(closes, closes),
  );
  expect(result).toMatchObject({ state, reason: { code } });
  expect(steps).toEqual(expected);
});

test("a stopped report runs no gate", async () => {
  const { result, steps } = await handOff(
    { history: "hand-off-stopped", activities: { readReport: async () => reported("stopped") } },
    signalled,
  );
  expect(result).toMatchObject({ state: "stopped", report: { state: "stopped" }, landing: null });
  expect(steps).not.toContain("collect");
});

test("manual collect closes the run at handed-back, and a later run starts at the collect step", async () => {
  const first = await handOff({ collect: "manual" }, signalled);
  expect(first.result.state).toBe("handed-back");
  expect(first.steps).not.toContain("collect");
  const second = await handOff({ from: "collect", history: "hand-off-collect" });
  expect(second.result.state).toBe("passed");
  expect(second.steps).toEqual(["adopt", "collect", "preflight"]);
});

test("a failed renewal is shown, and the work is still collected", async () => {
  const { result } = await handOff({ activities: { renew: refuses("item-held", { item: "iss-1", until: "noon" }) } });
  expect(result.state).toBe("passed");
  expect(result.notes).toEqual([expect.stringContaining("could not be renewed: Someone else holds iss-1")]);
});

test("a cancel during the wait ends the session and releases", async () => {
  const { result, steps } = await handOff(
    { deadline: 240, history: "hand-off-cancelled" },
    async ({ reaches, handle }) => {
      await reaches("working");
      await handle.cancel();
      await reaches("cancelled");
    },
  );
  expect(result.reason.message).toContain("The session was stopped.");
  expect(steps.slice(3).sort()).toEqual(["endSession", "release"]);
});

test("a cancel during the gates waits for them to end, and says that the work can still be collected", async () => {
  const { result, steps } = await handOff(
    { activities: { preflight: untilCancelled } },
    async ({ signal, calls, handle, reaches }) => {
      await signal();
      await expect.poll(() => calls).toContain("preflight");
      await handle.cancel();
      await reaches("cancelled");
    },
  );
  expect(result.reason.message).toContain("abcd collect iss-1");
  expect(steps.at(-1)).toBe("release");
});

test("a failed gate goes round again only when there is a next attempt, and never when the base fails too", async () => {
  const gates = [refuses("gate-failed"), async () => "/receipt"];
  const next = randomId();
  const again = await handOff({
    history: "hand-off-next-attempt",
    activities: { preflight: () => gates.shift()(), nextAttempt: async () => next },
  });
  expect(again.result).toMatchObject({ state: "passed", request: next });
  const onBase = await handOff({ activities: { preflight: refuses("gate-fails-on-base") } }, signalled);
  expect(onBase.result.state).toBe("failed");
  expect(onBase.steps).not.toContain("nextAttempt");
});

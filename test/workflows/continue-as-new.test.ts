import { expect, test } from "vitest";
import { reasonFor } from "../../domain/refusal.ts";
import { readOwnDrain } from "../../workers/client/drains.ts";
import {
  ATTRIBUTES,
  DRAIN,
  drainId,
  firstDrainProgress,
  HAND_OFF,
  handOffOptions,
  PROGRESS_MEMO,
  taskQueue,
} from "../../workflows/contract.ts";
import { deferred, failure, HOUR, randomId, workflowServer } from "../support/workflows.ts";

// The time-skipping server gives a continued run no memo at all.
const server = workflowServer({ isOrdinary: true });
const nothing = async () => {};

/** Starts a drain as the verb does, and stops it after `work`. */
function withDrain(activities, input, work) {
  return server.withWorker({ closeDrain: nothing, tellOfDrain: nothing, ...activities }, async (home) => {
    const [{ client }, place] = [server.env, { home, origin: "origin" }];
    const handle = await client.workflow.start(DRAIN, {
      workflowId: drainId(place),
      taskQueue: taskQueue(home),
      args: [{ ...place, parallel: 1, until: null, ...input }],
      memo: { [PROGRESS_MEMO]: firstDrainProgress(input.request) },
    });
    await work(handle, () => readOwnDrain({ client, scope: place }));
    await handle.signal("stop");
    await handle.result();
  });
}

test("a drain that continues as new while paused still says that it is paused", async () => {
  const [asked, answer] = [deferred(), deferred()];
  function nextIssue() {
    asked.resolve();
    return answer.promise;
  }
  await withDrain({ nextIssue }, { request: randomId() }, async (handle) => {
    await asked.promise;
    // The signals make the history long, and the end of the turn lets the run be replaced.
    for (let signals = 0; signals < 500; signals += 50)
      await Promise.all(Array.from({ length: 50 }, () => handle.signal("pause")));
    answer.resolve({ is: "passed-over" });
    await expect.poll(async () => (await handle.describe()).runId).not.toBe(handle.firstExecutionRunId);
    const { memo } = await handle.describe();
    expect(memo[PROGRESS_MEMO]).toMatchObject({ state: "paused", reason: { code: "drain-paused" }, turns: 1 });
  });
});

test("a drain that release 0.1.0 continued as new is read from its input, since its memo starts afresh", async () => {
  const request = randomId();
  const carried = { ...firstDrainProgress(request), state: "paused", reason: reasonFor("drain-paused", {}), turns: 9 };
  await withDrain({}, { request, carried }, async (_, read) => {
    expect(await read()).toEqual({ progress: carried, isOpen: true });
  });
});

test("a hand-off that continues as new for its next attempt is listed under that attempt at once", async () => {
  const [first, next] = [randomId(), randomId()];
  const [asked, answer] = [deferred(), deferred()];
  const activities = {
    async check(request) {
      if (request === first) return { facts: {}, deadlineMs: 0, collect: "auto" };
      asked.resolve();
      await answer.promise;
      throw failure(reasonFor("embargoed", {}));
    },
    reserve: async () => HOUR,
    launch: async () => ({ id: "s", link: null }),
    readReport: async () => ({ report: { state: "handed-back" }, reportId: "b" }),
    collect: () => Promise.reject(failure(reasonFor("gate-failed", {}))),
    nextAttempt: async () => next,
    release: nothing,
    tellPerson: nothing,
  };
  await server.withWorker(activities, async (home) => {
    const input = { home, origin: "origin", item: "iss-1", request: first, from: "check" };
    const handle = await server.env.client.workflow.start(HAND_OFF, handOffOptions(input, new Date()));
    await asked.promise;
    const { memo, typedSearchAttributes } = await handle.describe();
    answer.resolve();
    await handle.result();
    expect(memo[PROGRESS_MEMO]).toMatchObject({ request: next, state: "checking" });
    expect(typedSearchAttributes.get(ATTRIBUTES.state)).toBe("checking");
  });
});

import { expect, onTestFinished, test, vi } from "vitest";
import { drainActivities } from "../../../activities/drain/activities.ts";
import { handOffActivities } from "../../../activities/hand-off/activities.ts";
import { openCheckout } from "../../../adapters/git/checkout.ts";
import { drainFiles, readTurns } from "../../../adapters/home/drains.ts";
import { readRequest, recordRequest } from "../../../adapters/home/requests.ts";
import { inScope } from "../../../adapters/system/scope.ts";
import { resultsOf } from "../../../domain/drain/progress.ts";
import { reasonFor } from "../../../domain/refusal.ts";
import { project, pushByHand } from "../../support/hand-off.ts";
import { drainRule, issue } from "../../support/records.ts";
import { testMachine, writeFiles } from "../../support/scratch.ts";

const SAME = { found_at: '"total.txt"' };

/** A drain of these issues, by number, whose steps the test runs as its workflow would. */
async function draining(fieldsByNumber) {
  const machine = testMachine();
  const issues = Object.entries(fieldsByNumber).map(([number, fields]) => issue(number, fields));
  const repository = await project(machine, { files: Object.assign(drainRule(), ...issues) });
  vi.stubEnv("ABCD_HOME", machine.home);
  onTestFinished(() => void vi.useRealTimers().unstubAllEnvs());
  const here = (work, signal) => inScope({ environment: machine.env, signal }, work);
  const draft = { kind: "drain", connector: "fake", max: null, until: null };
  const request = await here(async () => recordRequest(await openCheckout(repository.root), draft));
  const eligible = { outcome: "eligible", rule: "fields", reason: "" };
  const dispositions = Object.keys(fieldsByNumber).map((number) => ({ id: `iss-${number}`, ...eligible }));
  await drainFiles.write(request.id, "survey", { loosened: [], dispositions, reservations: {} });
  return {
    repository,
    next: (turn, signal) => here(() => drainActivities.nextIssue(request, turn), signal),
    putBack: (turn, reason) => here(() => drainActivities.putBack(request, turn, reason)),
    taking: async (item) => resultsOf(await readTurns(request.id)).get(item),
    async steps(sent, ...names) {
      const send = await readRequest(sent.request);
      for (const name of names) await here(() => handOffActivities.send[name](send));
    },
  };
}

test("an issue that git always fails on is tried three times and recorded as failed; an origin that is away fails none", async () => {
  const { repository, next, taking } = await draining({ 2: {}, 3: {} });
  writeFiles(repository.origin, { "hooks/update": '#!/bin/sh\ntest "$1" != refs/heads/abcd-reserved/iss-2\n' });
  for (const _ of [1, 2]) await expect(next(0)).rejects.toMatchObject({ reason: { code: "push-refused" } });
  expect(await next(0)).toEqual({ is: "failed" });
  expect((await taking("iss-2")).why).toContain("hook declined");

  repository.git("remote", "set-url", "origin", `${repository.origin}-away`);
  for (const _ of [1, 2, 3, 4]) await expect(next(1)).rejects.toMatchObject({ reason: { blame: "machine" } });
  repository.git("remote", "set-url", "origin", repository.origin);
  expect(await next(1)).toMatchObject({ is: "sent", item: "iss-3" });
});

test("an issue whose turn is cut short every time is recorded as failed", async () => {
  const { next } = await draining({ 2: {}, 3: {} });
  for (const _ of Array(6)) await expect(next(0, AbortSignal.abort())).rejects.toThrow();
  expect(await next(0)).toEqual({ is: "failed" });
  expect(await next(1)).toMatchObject({ is: "sent", item: "iss-3" });
});

test("an issue that overlaps live work lets those behind it by, and is first once that work has ended", async () => {
  const { next, steps } = await draining({ 2: SAME, 3: SAME, 4: {}, 5: {} });
  const first = await next(0);
  expect(await next(1)).toEqual({ is: "waiting" });
  expect(await next(2)).toMatchObject({ is: "sent", item: "iss-4" });
  await steps(first, "release");
  expect(await next(3)).toMatchObject({ is: "sent", item: "iss-3" });
  expect(await next(4)).toMatchObject({ is: "sent", item: "iss-5" });
  expect(await next(5)).toEqual({ is: "exhausted" });
});

test("someone else's reservation is waited for only while it may end soon", async () => {
  const { repository, next, taking } = await draining({ 2: SAME, 3: SAME });
  const elsewhere = testMachine().clone(repository.origin);
  await elsewhere.abcd(["reserve", "iss-2", "--for", "20m"]);
  expect([await next(0), await next(1)]).toEqual([{ is: "passed-over" }, { is: "waiting" }]);
  expect(await next(2)).toEqual({ is: "held-up", mayEndSoon: true });

  await elsewhere.abcd(["reserve", "iss-2", "--for", "8h"]);
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 30 * 60_000 });
  expect(await next(2)).toEqual({ is: "held-up", mayEndSoon: false });
  expect((await taking("iss-3")).why).toContain("overlap those of iss-2");
});

test("an issue whose session the host let down is taken again, for three sessions in all", async () => {
  const { repository, next, steps, putBack } = await draining({ 2: {} });
  for (const turn of [0, 1, 2]) {
    const sent = await next(turn);
    expect(sent).toMatchObject({ is: "sent", item: "iss-2" });
    await steps(sent, "check", "reserve", "launch");
    pushByHand(repository, () => {}, { item: "iss-2", state: "stopped", attempt: sent.request });
    await steps(sent, "readReport", "release");
    await putBack(turn, reasonFor("wrong-place", {}));
  }
  expect([await next(3), repository.briefs().length]).toEqual([{ is: "exhausted" }, 3]);
});

test("a launched issue is not taken again while its session may be running, nor for this machine's fault", async () => {
  const { repository, next, steps, putBack } = await draining({ 2: {} });
  const sent = await next(0);
  await steps(sent, "check", "reserve", "launch");
  await putBack(0, reasonFor("host-unreachable", {}));
  expect(await next(1)).toEqual({ is: "exhausted" });
  pushByHand(repository, () => {}, { item: "iss-2", state: "stopped", attempt: sent.request });
  await steps(sent, "readReport", "release");
  await putBack(0, reasonFor("origin-unreachable", {}));
  expect(await next(1)).toEqual({ is: "exhausted" });
});

test("an issue that is taken again comes with the reason for which it was put back", async () => {
  const { next, steps, putBack } = await draining({ 2: {} });
  await steps(await next(0), "release");
  await putBack(0, reasonFor("step-gave-up", { step: "check" }));
  expect(await next(1)).toMatchObject({ is: "sent", item: "iss-2", putBackFor: "step-gave-up" });
});

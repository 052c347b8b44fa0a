import { WorkflowExecutionAlreadyStartedError } from "@temporalio/common";
import {
  CancellationScope,
  ChildWorkflowCancellationType,
  condition,
  makeContinueAsNewFunc,
  ParentClosePolicy,
  patched,
  startChild,
  workflowInfo,
} from "@temporalio/workflow";
import type { drainActivities, HeldUp } from "../../activities/drain/activities.ts";
import { effectOnDrain } from "../../domain/drain/outcomes.ts";
import type { DrainProgress } from "../../domain/drain/progress.ts";
import type { Progress } from "../../domain/hand-off/progress.ts";
import type { ItemId, RequestId } from "../../domain/ids.ts";
import { reasonFor } from "../../domain/refusal.ts";
import { activities, reasonOf } from "../activity-policy.ts";
import { type DrainInput, HAND_OFF, handOffOptions, PROGRESS_MEMO, type WorkflowScope } from "../contract.ts";
import type { handOff } from "../hand-off/hand-off.ts";
import { type DrainStatus, exposeDrainStatus } from "./status.ts";

const { nextIssue } = activities<typeof drainActivities>("30 minutes", 8);
const { putBack, giveWay, closeDrain } = activities<typeof drainActivities>("5 minutes", 5);
const { tellOfDrain } = activities<typeof drainActivities>("2 minutes", 2);

/** A run that is this long continues as new once no child is running; at Temporal's own hint it waits for that. */
const LONG_RUN_EVENTS = 500;
const LONGEST_PAUSE_MS = 7 * 24 * 60 * 60 * 1000;
const LOOK_AGAIN_MS = 60 * 1000;

/** Works through the eligible issues, `parallel` hand-offs at a time. */
export async function drain(input: DrainInput): Promise<DrainProgress> {
  const status = exposeDrainStatus(input);
  // A cancellation is a `stop`: an issue that has been reserved still gets its hand-off.
  CancellationScope.current().cancelRequested.catch(status.stop);
  return CancellationScope.nonCancellable(async () => {
    while (status.current.state !== "stopped") {
      const { state, isExhausted, running, waiting, resumes, toldAt } = status.current;
      const { historyLength, continueAsNewSuggested } = workflowInfo();
      if (isExhausted && running.length === 0) break;
      if (historyLength > LONG_RUN_EVENTS && running.length === 0) return continueFrom(input, status.current);

      const before = status.current;
      const hasChanged = (): boolean => status.current !== before;
      if (state === "paused" && toldAt !== resumes && patched("tell-of-a-pause")) {
        await tellOfDrain(input.request, status.update({ toldAt: resumes })).catch(reasonOf);
      } else if (state === "paused") {
        if (!(await condition(hasChanged, pauseLeftMs(input)))) break;
      } else if (waiting) {
        const leftMs = Math.max(1, Math.min(Date.parse(waiting.until) - Date.now(), pauseLeftMs(input)));
        if (!(await condition(hasChanged, leftMs, { summary: "Waiting out a rate limit" })))
          status.update({ waiting: null });
      } else if (isExhausted || running.length >= input.parallel || continueAsNewSuggested) {
        await condition(hasChanged);
      } else {
        await takeTurn(input, status);
      }
    }
    await closeDrain(input.request).catch(reasonOf);
    const ended = status.finish();
    if (patched("tell-of-the-end")) await tellOfDrain(input.request, ended).catch(reasonOf);
    return ended;
  });
}

/** A new run would otherwise get the memo that the first one started with. */
function continueFrom(input: DrainInput, carried: DrainProgress): Promise<never> {
  return makeContinueAsNewFunc<typeof drain>({ memo: { [PROGRESS_MEMO]: carried } })({ ...input, carried });
}

async function takeTurn(input: DrainInput, status: DrainStatus): Promise<void> {
  const before = status.current;
  const turn = before.turns;
  const next = await nextIssue(input.request, turn).catch((error: unknown) => {
    const reason = reasonOf(error);
    return reason.retryAt === undefined ? status.pause(reason) : status.wait(reason);
  });
  if (!next) return;
  if (next.is === "held-up") return awaitOtherWork(status, before, next);
  if (next.is === "exhausted") {
    // A hand-off that ended meanwhile may have put its issue back.
    if (status.current.running !== before.running && patched("ask-again-after-an-ending")) return;
    return void status.update({ isExhausted: true, limit: next.limit });
  }
  status.update({ turns: turn + 1 });
  if (next.is === "judge-failed" || next.is === "failed") status.count("failure");
  if (next.is !== "sent") return;

  const child = await startChildHandOff(input, next);
  if (!child) {
    if (patched("give-way")) await giveWay(input.request, turn).catch(reasonOf);
    return;
  }
  status.update({ running: [...status.current.running, next.item] });
  void child.ended.then(async (ended) => {
    const effect = effectOnDrain(ended, next.putBackFor);
    if ((effect === "pause" || effect === "wait") && ended.reason) {
      status[effect](ended.reason);
      await putBack(input.request, turn, ended.reason).catch(reasonOf);
      status.update({ isExhausted: false });
    } else if (effect === "success" || effect === "failure") status.count(effect);
    status.update({ running: status.current.running.filter((item) => item !== next.item) });
  });
}

/** Every issue that remains waits for live work: its paths, its result or its cost. The end of the drain's own wakes it, and it must look for another's. */
async function awaitOtherWork(
  status: DrainStatus,
  before: DrainProgress,
  { mayEndSoon, afterMs = LOOK_AGAIN_MS }: HeldUp,
): Promise<void> {
  const hasChanged = (): boolean => status.current !== before;
  if (mayEndSoon) await condition(hasChanged, afterMs, { summary: "Waiting for other work to end" });
  else if (before.running.length > 0) await condition(hasChanged);
  else status.update({ isExhausted: true });
}

function pauseLeftMs({ until }: DrainInput): number {
  return Math.max(1, Math.min(LONGEST_PAUSE_MS, until ? Date.parse(until) - Date.now() : Infinity));
}

interface Child {
  readonly ended: Promise<Pick<Progress, "state" | "reason" | "report">>;
}

/** Starts a hand-off that outlives the drain. Undefined when the person's own hand-off of the item is running. */
async function startChildHandOff(
  { home, origin }: WorkflowScope,
  { item, request }: { item: ItemId; request: RequestId },
): Promise<Child | undefined> {
  try {
    const handle = await startChild<typeof handOff>(HAND_OFF, {
      ...handOffOptions({ home, origin, item, request, from: "check" }, new Date()),
      parentClosePolicy: ParentClosePolicy.ABANDON,
      cancellationType: ChildWorkflowCancellationType.ABANDON,
    });
    return {
      ended: handle
        .result()
        .catch(() => ({ state: "cancelled", reason: reasonFor("terminated", { item }), report: null })),
    };
  } catch (error) {
    if (error instanceof WorkflowExecutionAlreadyStartedError) return undefined;
    throw error;
  }
}

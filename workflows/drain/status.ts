import { defineQuery, defineSignal, setCurrentDetails, setHandler, upsertMemo } from "@temporalio/workflow";
import { FAILURES_THAT_PAUSE } from "../../domain/drain/outcomes.ts";
import type { DrainProgress } from "../../domain/drain/progress.ts";
import { type Reason, reasonFor } from "../../domain/refusal.ts";
import { markdownText } from "../../domain/text.ts";
import { type DrainInput, firstDrainProgress, PROGRESS_MEMO, STATUS_QUERY } from "../contract.ts";

export interface DrainStatus {
  readonly current: DrainProgress;
  update(change: Partial<DrainProgress>): void;
  pause(reason: Reason): undefined;
  stop(): void;
  count(effect: "success" | "failure"): void;
  finish(): DrainProgress;
}

/** Keeps one account of the drain, publishes it, and takes the `pause`, `resume` and `stop` signals. */
export function exposeDrainStatus(input: DrainInput): DrainStatus {
  let current = input.carried ?? firstDrainProgress(input.request);
  const status: DrainStatus = {
    get current() {
      return current;
    },
    update(change) {
      current = { ...current, ...change };
      upsertMemo({ [PROGRESS_MEMO]: current });
      setCurrentDetails(detailsOf(current));
    },
    pause(reason) {
      if (current.state === "running") status.update({ state: "paused", reason });
    },
    stop: () => status.update({ state: "stopped", reason: null }),
    count(effect) {
      status.update({ failuresInARow: effect === "failure" ? current.failuresInARow + 1 : 0 });
      if (current.failuresInARow >= FAILURES_THAT_PAUSE) status.pause(reasonFor("three-failures", {}));
    },
    finish() {
      // A pause explains the end only if it kept issues from being taken.
      const reason = current.isExhausted ? null : current.reason;
      if (current.state !== "stopped") status.update({ state: "finished", reason });
      return current;
    },
  };
  setCurrentDetails(detailsOf(current));
  setHandler(defineQuery<DrainProgress>(STATUS_QUERY), () => current);
  setHandler(defineSignal("pause"), () => status.pause(reasonFor("drain-paused", {})));
  setHandler(defineSignal("stop"), status.stop);
  setHandler(defineSignal("resume"), () => {
    if (current.state === "paused")
      status.update({ state: "running", reason: null, failuresInARow: 0, resumes: current.resumes + 1 });
  });
  return status;
}

function detailsOf({ state, reason, running }: DrainProgress): string {
  return markdownText(
    [`The drain is ${state}.`, reason?.message, `Running: ${running.join(", ") || "nothing"}.`].join(" "),
  );
}

import { defineSignal, setHandler } from "@temporalio/workflow";
import { FAILURES_THAT_PAUSE, LIMITS_THAT_PAUSE, limitWaitMs } from "../../domain/drain/outcomes.ts";
import type { DrainProgress } from "../../domain/drain/progress.ts";
import { type Reason, reasonFor } from "../../domain/refusal.ts";
import { markdownText } from "../../domain/text.ts";
import { type DrainInput, firstDrainProgress } from "../contract.ts";
import { exposeStatus, type Status } from "../status.ts";

export interface DrainStatus extends Status<DrainProgress> {
  pause(reason: Reason): undefined;
  /** For a rate limit. */
  wait(reason: Reason): undefined;
  stop(): void;
  count(effect: "success" | "failure"): void;
  finish(): DrainProgress;
}

/** It also takes the `pause`, `resume` and `stop` signals. */
export function exposeDrainStatus(input: DrainInput): DrainStatus {
  const exposed = exposeStatus(input.carried ?? firstDrainProgress(input.request), { describe: detailsOf });
  const status: DrainStatus = Object.assign(exposed, {
    pause(reason: Reason): undefined {
      if (status.current.state === "running") status.update({ state: "paused", reason });
    },
    wait(reason: Reason): undefined {
      const { waiting, limitsInARow = 0 } = status.current;
      if (limitsInARow >= LIMITS_THAT_PAUSE) return status.pause(reason);
      // Hand-offs that were launched together meet the same limit.
      const until = new Date(Date.now() + limitWaitMs(reason, limitsInARow, Date.now())).toISOString();
      if (!waiting) status.update({ waiting: { until, reason }, limitsInARow: limitsInARow + 1 });
    },
    stop: (): void => void status.update({ state: "stopped", reason: null }),
    count(effect: "success" | "failure"): void {
      const { failuresInARow } = status.update({
        failuresInARow: effect === "failure" ? status.current.failuresInARow + 1 : 0,
        limitsInARow: 0,
      });
      if (failuresInARow >= FAILURES_THAT_PAUSE) status.pause(reasonFor("three-failures", {}));
    },
    finish(): DrainProgress {
      const { state, reason, isExhausted, limit = null } = status.current;
      // A pause explains the end only if it kept issues from being taken.
      return state === "stopped"
        ? status.current
        : status.update({ state: "finished", reason: isExhausted ? limit : reason, waiting: null });
    },
  });
  setHandler(defineSignal("pause"), () => status.pause(reasonFor("drain-paused", {})));
  setHandler(defineSignal("stop"), status.stop);
  setHandler(defineSignal("resume"), () => {
    const { state, resumes, waiting } = status.current;
    if (state === "paused" || (state === "running" && waiting))
      status.update({
        state: "running",
        reason: null,
        failuresInARow: 0,
        resumes: resumes + 1,
        waiting: null,
        limitsInARow: 0,
      });
  });
  return status;
}

function detailsOf({ state, reason, running }: DrainProgress): string {
  return markdownText(
    [`The drain is ${state}.`, reason?.message, `Running: ${running.join(", ") || "nothing"}.`].join(" "),
  );
}

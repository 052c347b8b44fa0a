import { describeReason } from "../refusal.ts";
import { markdownFacts } from "../text.ts";
import type { Progress } from "./progress.ts";
import type { Fit, Row, Run } from "./row.ts";
import type { State } from "./states.ts";

export const MEANING: Readonly<Record<State, string>> = {
  checking: "checking that the item may be sent",
  launching: "starting the session",
  working: "waiting for the session's report",
  unconfirmed: "waiting for a report, though the host has not confirmed a session",
  "handed-back": "the report is in",
  preflight: "running the gates",
  passed: "a landing branch is ready",
  landed: "the work is on the default branch",
  failed: "it ended without work that passes",
  stopped: "the session stopped",
  refused: "a rule refused it",
  "timed-out": "no report came by the deadline",
  cancelled: "you cancelled it",
  unknown: "a branch with no report, reservation or workflow",
  dropped: "the work was given up",
};

/** A hand-off as Markdown, for the Temporal Web UI. */
export function detailsOf(progress: Progress): string {
  const lines = {
    Item: [progress.item, progress.title].filter(Boolean).join(": "),
    State: `${progress.state}, ${MEANING[progress.state]}`,
    Deadline: progress.deadline,
    Report: progress.report && `${progress.report.state}: ${progress.report.summary}`,
    "Landing branch": progress.landing?.branch,
    Why: progress.reason?.message,
    Next: progress.reason?.fix,
  };
  return markdownFacts(lines);
}

export const FIT_MEANING: Readonly<Record<Fit, string>> = {
  current: "built on today's default branch",
  behind: "the default branch has moved, and the work still applies",
  conflicts: "it conflicts with today's default branch",
};

export function nextStep({ item, state, reason }: Row, run?: Run): string {
  if (reason) return describeReason(reason);
  if (state === "handed-back" && run?.isOpen) return `Next: follow it with \`abcd wait ${item}\`.`;
  switch (state) {
    case "passed":
      return `Next: read it with \`abcd review ${item}\`, or land it with \`abcd land ${item} --push\`.`;
    case "dropped":
      return `Next: nothing is left to do. To have it done afresh, run \`abcd send ${item}\`.`;
    case "handed-back":
      return `Next: run \`abcd collect ${item}\` to check the work here.`;
    case "landed":
      return "Nothing is left to do.";
    case "unknown":
      return `Next: look at the branch, or start again with \`abcd send ${item}\`.`;
    case "unconfirmed":
      return `The host named no session, so one may or may not have started. abcd keeps waiting, and does not launch again.\nNext: look on the host. If nothing runs there, run \`abcd cancel ${item}\`, then send again.`;
    default:
      return `Next: close the terminal, or follow it with \`abcd wait ${item}\`.`;
  }
}

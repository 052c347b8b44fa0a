import type { ItemId } from "../ids.ts";
import { type Reason, reasonFor } from "../refusal.ts";
import { markdownFacts } from "../text.ts";
import type { Progress, ReportSummary } from "./progress.ts";
import type { State } from "./states.ts";

export const MEANING: Readonly<Record<State, string>> = {
  checking: "checking that the item may be sent",
  launching: "starting the session",
  working: "waiting for the session's report",
  unconfirmed: "waiting for a report, though no session was named",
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

export function whyStopped(item: ItemId, { blame }: Pick<ReportSummary, "blame">): Reason {
  const reason = reasonFor("session-stopped", { item });
  if (!blame) return reason;
  const message = "The session's machine is not fit for work, so it did none. Its report says what is lacking.";
  return {
    ...reason,
    blame,
    message,
    fix: `Read it with \`abcd show ${item}\`, mend the host's environment, then run \`abcd retry ${item}\`.`,
  };
}

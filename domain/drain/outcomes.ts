import { Exit } from "../exit.ts";
import type { Progress } from "../hand-off/progress.ts";
import { exitCodeOf, isTransient, type Reason } from "../refusal.ts";

export const FAILURES_THAT_PAUSE = 3;

/** About a day of backing off. */
export const LIMITS_THAT_PAUSE = 30;
const LONGEST_BACK_OFF_MS = 60 * 60_000;
/** A week's limit fits. The time may come from a report, which an agent can write. */
const LONGEST_WAIT_MS = 7 * 24 * 60 * 60_000;

/** How long to leave a host alone. One that keeps naming a time that turns out wrong is asked less and less often too. */
export function limitWaitMs({ retryAt }: Reason, limitsInARow: number, nowMs: number): number {
  const backOffMs = Math.min((retryAt ? 1_000 : 60_000) * 2 ** limitsInARow, LONGEST_BACK_OFF_MS);
  return Math.min(Math.max(backOffMs, Date.parse(retryAt ?? "") - nowMs || 0), LONGEST_WAIT_MS);
}

type DrainEffect = "success" | "failure" | "pause" | "wait" | "none";

type Ending = Pick<Progress, "state" | "reason" | "report">;

/** A fault that says nothing of the issue, and would meet the next one too. */
export function isSetUpFault({ blame, code, retryAt }: Reason): boolean {
  if (retryAt !== undefined) return true;
  // A host's plain no may be about this one brief, so it takes three in a row.
  return blame === "machine" || (blame === "host" && code !== "host-refused");
}

/** What an ended hand-off tells the drain about going on. `putBackFor` is the code that ended the last one. */
export function effectOnDrain(ending: Ending, putBackFor?: string): DrainEffect {
  const { state, reason, report } = ending;
  if (!reason) return "success";
  if (reason.retryAt !== undefined) return "wait";
  if (!reason.blame) return effectWithoutBlame(ending, reason);
  // A step that gives up cannot say why. Twice on one issue points to the issue.
  if (reason.code === "step-gave-up" && putBackFor === reason.code) return "failure";
  if (isSetUpFault(reason)) return "pause";
  if (reason.blame === "person" || (reason.blame === "item" && state === "refused")) return "none";
  // A session that names a kind has judged the issue, which is the system working. One that is stuck has not.
  return report?.kind && report.kind !== "stuck" ? "none" : "failure";
}

const SET_UP_CODES = [
  "host-tool-missing",
  "host-environment-unknown",
  "host-environment-wrong-kind",
  "running-as-root",
  "sandbox-unavailable",
  "embargo-unreadable",
  "folder-gone",
  "gh-missing",
  "glab-missing",
  "forge-unknown",
  "forge-address",
  "connector-needs-github",
];
const FAILING_CODES = [
  "host-refused",
  "attribution",
  "no-work",
  "report-unreadable",
  "tip-not-report",
  "merge-in-work",
];

/** Release 0.1.0's rule, for the failures that it recorded. Their histories replay only while this stays as it is. */
function effectWithoutBlame({ state, report }: Ending, reason: Reason): DrainEffect {
  const exit = exitCodeOf(reason);
  const needsConsent = exit === Exit.confirm && reason.code !== "outsider-issue";
  const needsSetUp = exit === Exit.login || exit === Exit.usage || SET_UP_CODES.includes(reason.code);
  if (isTransient(reason) || needsConsent || needsSetUp) return "pause";
  if (state === "refused") return FAILING_CODES.includes(reason.code) ? "failure" : "none";
  return state === "cancelled" || report?.kind ? "none" : "failure";
}

import { Exit } from "../exit.ts";
import type { Progress } from "../hand-off/progress.ts";
import { exitCodeOf, isTransient, type Reason } from "../refusal.ts";

export const FAILURES_THAT_PAUSE = 3;

const MACHINE_CODES = [
  "host-tool-missing",
  "host-environment-unknown",
  "host-environment-wrong-kind",
  "running-as-root",
  "sandbox-unavailable",
  "embargo-unreadable",
  "folder-gone",
  "gh-missing",
];
/** Rules that the agent broke, or a host's no: three in a row suggest that every session will go the same way. */
const FAILING_REFUSALS = [
  "host-refused",
  "attribution",
  "no-work",
  "report-unreadable",
  "tip-not-report",
  "merge-in-work",
];

/** A fault of this machine, its configuration or a login. It says nothing of the issue, and would meet the next one too. */
export function isMachineFault(reason: Reason): boolean {
  const exit = exitCodeOf(reason);
  const needsConsent = exit === Exit.confirm && reason.code !== "outsider-issue";
  return (
    isTransient(reason) ||
    exit === Exit.login ||
    exit === Exit.usage ||
    needsConsent ||
    MACHINE_CODES.includes(reason.code)
  );
}

/** What an ended hand-off tells the drain about going on. */
export function bearingOf({
  state,
  reason,
  report,
}: Pick<Progress, "state" | "reason" | "report">): "success" | "failure" | "machine-fault" | "none" {
  if (!reason) return "success";
  if (isMachineFault(reason)) return "machine-fault";
  if (state === "refused") return FAILING_REFUSALS.includes(reason.code) ? "failure" : "none";
  // A session that names a kind has judged the issue, which is the system working.
  return state === "cancelled" || report?.kind ? "none" : "failure";
}

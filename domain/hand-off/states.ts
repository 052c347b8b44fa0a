import { isTransient, type Reason } from "../refusal.ts";

const OPEN_STATES = ["checking", "launching", "working", "unconfirmed", "preflight"] as const;

export const STATES = [
  ...OPEN_STATES,
  "handed-back",
  "passed",
  "landed",
  "failed",
  "stopped",
  "refused",
  "timed-out",
  "cancelled",
  "unknown",
  "dropped",
] as const;
export type State = (typeof STATES)[number];

/** A state that a hand-off leaves by itself. `handed-back` is one only while its run is open. */
export function isOpenState(state: State): boolean {
  return OPEN_STATES.some((open) => open === state);
}

/** A state that a run never leaves, though it may not have closed yet. */
export function hasEnded(state: State): boolean {
  return !isOpenState(state) && state !== "handed-back";
}

export function isLaunching(state: State): boolean {
  return state === "checking" || state === "launching";
}

const STATE_BY_CODE: Readonly<Record<string, State>> = {
  "gate-failed": "failed",
  "gate-fails-on-base": "failed",
  conflict: "failed",
  "session-ended": "failed",
  "session-stopped": "stopped",
  "no-report": "timed-out",
  cancelled: "cancelled",
};

/** The state in which a hand-off ends for this reason. */
export function endStateOf(reason: Reason): State {
  return STATE_BY_CODE[reason.code] ?? (isTransient(reason) ? "failed" : "refused");
}

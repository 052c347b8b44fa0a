import { FAULTS } from "./faults.ts";

/** The code of a verb's failure, or of the end that it reports. Undefined when all went well. */
export function failureOf({ json, signal }) {
  if (!json) return signal === "SIGKILL" ? "killed" : "crashed";
  return (json.error ?? json.reason)?.code;
}

/** Whether one of the injected faults has changed the world for good, in a way that gives this failure. */
export function isLeftBehind(code, injected) {
  return injected.some(({ kind }) => FAULTS[kind].leaves?.test(code));
}

/** Whether one of the injected faults explains this failure. The first `passed` of them were over before the work began. */
export function isExcused(code, injected, passed) {
  return injected.slice(passed).some(({ kind }) => FAULTS[kind].causes?.test(code)) || isLeftBehind(code, injected);
}

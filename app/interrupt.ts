import { inScope } from "../adapters/system/scope.ts";
import { refusal } from "../domain/refusal.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** For a verb that has processes to end: Ctrl-C cancels `work`, which can then tidy up, in place of ending this process. */
export async function untilInterrupted<Result>(work: () => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  for (const signal of SIGNALS) process.on(signal, abort);
  try {
    return await inScope({ environment: process.env, signal: controller.signal }, work);
  } catch (error) {
    throw controller.signal.aborted ? refusal("interrupted", {}) : error;
  } finally {
    for (const signal of SIGNALS) process.off(signal, abort);
  }
}

import { builtFile } from "../activities/system/installation.ts";

/** After a burst of work V8 keeps tens of megabytes for new objects in each thread, which a waiting worker does not need. */
const SMALL_YOUNG_HEAP = "--max-semi-space-size=4";

/** How a verb, or the installed service, starts the worker. */
export function workerCommand(): string[] {
  return [process.execPath, SMALL_YOUNG_HEAP, builtFile("abcd.js"), "worker"];
}

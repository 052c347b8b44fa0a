import { text } from "node:stream/consumers";
import { actForWatchdog, serve } from "../app/worker.ts";
import { type Outcome, present, presentFailure } from "./output.ts";

export async function run({ background, json }: { background?: true; json?: true }): Promise<Outcome> {
  const readInput = async (): Promise<string> => (process.stdin.isTTY ? "" : text(process.stdin));
  if (background && (await actForWatchdog(readInput))) return { json: null, text: "" };
  try {
    await serve(background === true, readInput);
    present({ json: { workerPid: process.pid }, text: "The worker has stopped." }, json === true);
  } catch (error) {
    presentFailure(error, json === true);
  }
  // Temporal's native runtime keeps threads alive after its workers have gone, and a worker that lingers is not replaced.
  process.exit();
}

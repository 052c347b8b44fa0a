import { Progress } from "../../domain/hand-off/progress.ts";
import type { HandOffRequest } from "../../domain/hand-off/request.ts";
import { rowOf } from "../../domain/hand-off/row.ts";
import { runGate } from "../gates/run-gate.ts";
import { journal, readKeptReason, requestPath } from "../home/requests.ts";
import { readPersonalSettings } from "../project/personal.ts";
import { writeStored } from "../system/files.ts";
import { environment } from "../system/scope.ts";

const TIMEOUT_MS = 30_000;

/** Runs the person's own `notify` command, if they have one. The row reaches it on standard input alone. */
export async function tellPerson({ id, item, checkout }: HandOffRequest, told: Progress): Promise<void> {
  const { notify } = await readPersonalSettings(checkout);
  if (!notify) return;
  const progress = Progress.parse(told);
  const reason = progress.reason && ((await readKeptReason(id, progress.reason.code)) ?? progress.reason);
  const [stdinFile, log] = [requestPath(id, "notify", "row.json"), requestPath(id, "notify", "output.log")];
  await writeStored(stdinFile, rowOf(item, { progress: { ...progress, reason }, isOpen: true }, undefined));
  const place = {
    clone: checkout,
    env: environment(),
    wrapper: [],
    processFile: requestPath(id, "notify", "process.json"),
  };
  const { failure } = await runGate({ run: notify, timeout: TIMEOUT_MS }, place, log, { stdinFile });
  if (failure) await journal(id, `Your notify command ${failure}. Its output is in ${log}`);
}

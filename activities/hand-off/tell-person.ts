import { journal, readStoredReason, workPath } from "../../adapters/home/request-files.ts";
import { writeStored } from "../../adapters/system/files.ts";
import { runLogged } from "../../adapters/system/run-logged.ts";
import { environment } from "../../adapters/system/scope.ts";
import { readPersonalSettings } from "../../adapters/working-copy/settings.ts";
import { Progress } from "../../domain/hand-off/progress.ts";
import type { HandOffRequest } from "../../domain/hand-off/request.ts";
import { rowOf } from "../../domain/hand-off/row.ts";

const NOTIFY_TIMEOUT_MS = 30_000;

/** Runs the person's own `notify` command, if they have one. The row reaches it on standard input alone. */
export async function tellPerson({ id, item, checkout }: HandOffRequest, told: Progress): Promise<void> {
  const { notify } = await readPersonalSettings(checkout);
  if (!notify) return;
  const progress = Progress.parse(told);
  const reason = progress.reason && ((await readStoredReason(id, progress.reason.code)) ?? progress.reason);
  const [stdinFile, log] = [workPath(id, "notify", "row.json"), workPath(id, "notify", "output.log")];
  await writeStored(stdinFile, rowOf(item, { progress: { ...progress, reason }, isOpen: true }, undefined));
  const setting = {
    clone: checkout,
    env: environment(),
    wrapper: [],
    processFile: workPath(id, "notify", "process.json"),
  };
  const { failure } = await runLogged({ run: notify, timeout: NOTIFY_TIMEOUT_MS }, setting, log, { stdinFile });
  if (failure) await journal(id, `Your notify command ${failure}. Its output is in ${log}`);
}

import { openCheckout } from "../../adapters/git/checkout.ts";
import { fetchOrigin } from "../../adapters/git/fetch.ts";
import { readAttempt } from "../../adapters/home/attempts.ts";
import { journal, readStoredReason, workPath } from "../../adapters/home/request-files.ts";
import { readFits } from "../../adapters/landing/fit.ts";
import { writeStored } from "../../adapters/system/files.ts";
import { runLogged } from "../../adapters/system/run-logged.ts";
import { environment } from "../../adapters/system/scope.ts";
import { readPersonalSettings } from "../../adapters/working-copy/settings.ts";
import { Progress } from "../../domain/hand-off/progress.ts";
import type { HandOffRequest } from "../../domain/hand-off/request.ts";
import { type Row, rowOf } from "../../domain/hand-off/row.ts";
import { ifRefused } from "../../domain/refusal.ts";

const NOTIFY_TIMEOUT_MS = 30_000;

/** Runs the person's own `notify` command, if they have one. The row reaches it on standard input alone. */
export async function tellPerson(request: HandOffRequest, told: Progress): Promise<void> {
  const { id, item, checkout } = request;
  const { notify } = await readPersonalSettings(checkout);
  if (!notify) return;
  const progress = Progress.parse(told);
  const reason = progress.reason && ((await readStoredReason(id, progress.reason.code)) ?? progress.reason);
  const [stdinFile, log] = [workPath(id, "notify", "row.json"), workPath(id, "notify", "output.log")];
  const row = rowOf(item, { progress: { ...progress, reason }, isOpen: true }, undefined);
  await writeStored(stdinFile, (await completeRow(request, row).catch(ifRefused())) ?? row);
  const setting = {
    clone: checkout,
    env: environment(),
    wrapper: [],
    processFile: workPath(id, "notify", "process.json"),
  };
  const { failure } = await runLogged({ run: notify, timeout: NOTIFY_TIMEOUT_MS }, setting, log, { stdinFile });
  if (failure) await journal(id, `Your notify command ${failure}. Its output is in ${log}`);
}

/** Adds what the workflow does not know, as `wait` would. */
async function completeRow(request: HandOffRequest, row: Row): Promise<Row> {
  const tip = row.landing?.commit ?? (await readAttempt(request.id)).report?.tip;
  if (!tip) return row;
  const checkout = await openCheckout(request.checkout);
  const { base } = await fetchOrigin(checkout);
  return { ...row, fit: (await readFits(checkout, base, [tip])).get(tip)?.fit ?? null };
}

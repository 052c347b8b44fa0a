import { openCheckout } from "../../adapters/git/checkout.ts";
import { fetchOrigin } from "../../adapters/git/fetch.ts";
import { readAttempt } from "../../adapters/home/attempts.ts";
import { journal, readStoredReason, workPath } from "../../adapters/home/request-files.ts";
import { readFits } from "../../adapters/landing/fit.ts";
import { readWorkRecord } from "../../adapters/landing/work-records.ts";
import { readItemWork } from "../../adapters/origin/taken.ts";
import { writeStored } from "../../adapters/system/files.ts";
import { runLogged } from "../../adapters/system/run-logged.ts";
import { environment } from "../../adapters/system/scope.ts";
import { readPersonalSettings } from "../../adapters/working-copy/settings.ts";
import { mayHaveLeftovers, withLeftovers } from "../../domain/hand-off/leftovers.ts";
import { Progress } from "../../domain/hand-off/progress.ts";
import type { HandOffRequest } from "../../domain/hand-off/request.ts";
import { type Row, rowOf, withEvidence } from "../../domain/hand-off/row.ts";
import { ifRefused } from "../../domain/refusal.ts";
import { readLeftovers } from "./leftovers.ts";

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
  const { item } = request;
  const tip = row.landing?.commit ?? (await readAttempt(request.id)).report?.tip;
  const launched = request.kind === "send" && mayHaveLeftovers(row) ? request : undefined;
  if (!tip && !launched) return row;
  const checkout = await openCheckout(request.checkout);
  const origin = await fetchOrigin(checkout);
  if (tip) {
    const fit = (await readFits(checkout, origin.base, [tip])).get(tip)?.fit ?? null;
    return withEvidence({ ...row, fit }, (await readWorkRecord(checkout, item)).evidence);
  }
  const branch = (await readItemWork(checkout, origin, [item])).get(item);
  return withLeftovers(row, (await readLeftovers(checkout, origin.base, [{ item, branch, launched }]))[0]);
}

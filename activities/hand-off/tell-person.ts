import { openCheckout } from "../../adapters/git/checkout.ts";
import { fetchOrigin } from "../../adapters/git/fetch.ts";
import { attemptFiles, readAttempt } from "../../adapters/home/attempts.ts";
import { readStoredReason } from "../../adapters/home/request-files.ts";
import { readFits } from "../../adapters/landing/fit.ts";
import { readWorkRecord } from "../../adapters/landing/work-records.ts";
import { readItemWork } from "../../adapters/origin/taken.ts";
import { mayHaveLeftovers, withLeftovers } from "../../domain/hand-off/leftovers.ts";
import { Progress } from "../../domain/hand-off/progress.ts";
import type { HandOffRequest } from "../../domain/hand-off/request.ts";
import { type Row, rowOf, withEvidence } from "../../domain/hand-off/row.ts";
import { ifRefused } from "../../domain/refusal.ts";
import { notify } from "../notify.ts";
import { readLeftovers } from "./leftovers.ts";
import { readSessions, totalsByItem } from "./usage.ts";

/** Gives the person's `notify` command the row. A drain reads the same news from the home. */
export async function tellPerson(request: HandOffRequest, told: Progress): Promise<void> {
  const { id, item } = request;
  const progress = Progress.parse(told);
  await attemptFiles.write(id, "progress", progress).catch(() => {});
  // The drain waits a limit out by itself.
  if (request.kind === "send" && request.drain && progress.reason?.retryAt !== undefined) return;
  await notify(request, async () => {
    const reason = progress.reason && ((await readStoredReason(id, progress.reason.code)) ?? progress.reason);
    const row = {
      ...rowOf(item, { progress: { ...progress, reason }, isOpen: true }, undefined),
      ...totalsByItem(await readSessions(request, [item]))(item),
    };
    return (await completeRow(request, row).catch(ifRefused())) ?? row;
  });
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

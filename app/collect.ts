import { readItemWithWork } from "../activities/hand-off/item.ts";
import { takeLateWork } from "../activities/hand-off/read-report.ts";
import { plannedSession, sessionStatus } from "../activities/hand-off/session.ts";
import type { Checkout } from "../adapters/git/checkout.ts";
import { readAttempt } from "../adapters/home/attempts.ts";
import { readRequest } from "../adapters/home/requests.ts";
import { recordEnding } from "../adapters/origin/reservations.ts";
import type { CollectRequest } from "../domain/hand-off/request.ts";
import type { Run } from "../domain/hand-off/row.ts";
import type { CommitId, ItemId } from "../domain/ids.ts";
import { refusal } from "../domain/refusal.ts";
import type { LocatedItem } from "./checkout.ts";
import { findWork, type WhereFrom } from "./find-work.ts";
import { awaitClosing, followHandOff } from "./follow.ts";
import { followedRow, readHandOffs, warnUnread } from "./rows/hand-offs.ts";
import { type AdvisedRow, requireNotShipping, withAdvice } from "./rows/ships.ts";
import { startRequest } from "./send.ts";
import { onTemporal } from "./temporal.ts";
import { ui } from "./ui.ts";

export interface CollectOptions extends WhereFrom {
  readonly allowToolingChanges?: true;
  readonly adopt?: true;
}

export async function collectItem({ checkout, item }: LocatedItem, options: CollectOptions): Promise<AdvisedRow> {
  await requireNotShipping(checkout, item);
  await awaitClosing(checkout, item);
  if (!options.from) await takeLateWork(checkout, item);
  const {
    handOffs: [before],
    unread,
    origin,
  } = await readHandOffs(checkout, item);
  if (!origin) throw unread.find(({ source }) => source === "origin")?.refusal ?? refusal("origin-unreachable", {});
  warnUnread(unread);
  const { row: was, run } = before ?? {};
  if (was?.state === "landed") throw refusal("already-landed", { item });
  const work = await findWork(checkout, origin, item, before, options);
  if (run?.isOpen && !work.isAwaited) await stopWaiting(checkout, item, run);

  const allowToolingChanges = options.allowToolingChanges === true && (await isTipThatWasRefused(run, work.tip));
  if (was?.state === "dropped") await recordEnding(checkout, item, undefined);
  const draft = {
    kind: "collect",
    item,
    branch: work.name,
    tip: work.tip,
    title: was ? was.title : (await readItemWithWork(checkout, origin, item)).title,
    session: was?.session ?? null,
    startedAt: was?.startedAt,
    allowToolingChanges,
    salvage: work.consent?.salvage,
    adopt: options.adopt ?? work.consent?.adopt,
  } as const;
  let request = await startRequest<CollectRequest>(checkout, draft);
  if (!request) {
    ui.note(`The hand-off of ${item} is still running, and will take up the report itself.`);
    await onTemporal(checkout, (temporal) => temporal.hintHandBack(item));
    const { state, reason } = (await followHandOff(checkout, item)).progress;
    const allowed = {
      "tooling-changed": allowToolingChanges,
      attribution: draft.adopt,
      "merge-in-work": draft.salvage,
    };
    if (state === "handed-back" || Reflect.get(allowed, reason?.code ?? ""))
      request = await startRequest<CollectRequest>(checkout, draft);
  }
  const row = await followedRow(checkout, await followHandOff(checkout, item, { request: request?.id }));
  return withAdvice(checkout, row);
}

/** Ends the hand-off and leaves its session alone, so a report that still comes is not lost. */
async function stopWaiting(checkout: Checkout, item: ItemId, { progress }: Run): Promise<void> {
  const request = await readRequest(progress.request);
  const isWaiting = request?.kind === "send" && (await readAttempt(request.id)).stage === "launched";
  if (!isWaiting || (await sessionStatus(await plannedSession(request, checkout))).state === "running")
    throw refusal("still-running", { item });
  ui.note(
    `abcd stops waiting for the report on ${item}. If its session is still at work, a later report will show in \`abcd list\`.`,
  );
  await onTemporal(checkout, (temporal) => temporal.cancelHandOff(item));
  await followHandOff(checkout, item);
}

/** The person approves the change that they were shown, and a session that is still alive can push another. */
async function isTipThatWasRefused(run: Run | undefined, tip: CommitId): Promise<boolean> {
  const refused = run?.progress.reason?.code === "tooling-changed" && (await readAttempt(run.progress.request)).report;
  if (!refused || refused.tip === tip) return true;
  ui.note("The branch has moved since its tooling change was shown, so the approval does not cover it.");
  return false;
}

import { gatherWork } from "../activities/hand-off/gather.ts";
import { retryAfter } from "../activities/hand-off/retry.ts";
import { readFeedback, shippedLanding } from "../activities/ship/feedback.ts";
import type { Checkout } from "../adapters/git/checkout.ts";
import { fetchOrigin, type Origin } from "../adapters/git/fetch.ts";
import { lastLaunches } from "../adapters/home/attempts.ts";
import { readRequest } from "../adapters/home/requests.ts";
import { readLandingTip, readPassedWork } from "../adapters/landing/local-branch.ts";
import { readBranchWork } from "../adapters/landing/own-work.ts";
import { readItemWork } from "../adapters/origin/taken.ts";
import { uncheckedBranch } from "../domain/branches.ts";
import type { SendRequest } from "../domain/hand-off/request.ts";
import type { CommitId, ItemId } from "../domain/ids.ts";
import { ifRefused, refusal } from "../domain/refusal.ts";
import type { LocatedItem } from "./checkout.ts";
import { awaitClosing } from "./follow.ts";
import { type HandOff, readHandOff } from "./rows/hand-offs.ts";
import { requireNotShipping } from "./rows/ships.ts";
import { draftFor, type SendOptions, type SendResult, sendItem } from "./send.ts";

export async function retryItem({ checkout, item }: LocatedItem, options: SendOptions): Promise<SendResult> {
  await requireNotShipping(checkout, item);
  await awaitClosing(checkout, item);
  const handOff = await readHandOff(checkout, item);
  const { row, run: newest } = handOff;
  if (newest?.isOpen) throw refusal("still-running", { item });
  if (row.state === "landed") throw refusal("already-landed", { item });
  const request = newest && (await readRequest(newest.progress.request));
  const earlier = request?.kind === "send" ? request : undefined;
  const lastSend = earlier ?? (await lastLaunches(checkout, [item])).get(item);
  // A retry that never got a session has nothing to add to what the one before it knew.
  const retry =
    (row.report === null && row.session === null && earlier?.retry) ||
    (await planRetry(checkout, handOff, lastSend?.retry?.number ?? 1));
  const draft = await draftFor(checkout, item, {
    ...options,
    connector: options.connector ?? row.connector ?? undefined,
    note: withEarlierNote(lastSend?.note, options.note),
  });
  return sendItem(checkout, { ...draft, confirmedText: draft.confirmedText ?? lastSend?.confirmedText, retry });
}

/** What the person told an earlier session still holds. An empty note takes it back. */
function withEarlierNote(earlier: string | undefined, note: string | undefined): string | undefined {
  if (note?.trim() === "") return undefined;
  return earlier && note && !earlier.split("\n\n").includes(note) ? `${earlier}\n\n${note}` : (earlier ?? note);
}

/** The handed-back work as collect made it fit, before it met the conflict. */
async function readConflictingWork(checkout: Checkout, origin: Origin, item: ItemId): Promise<CommitId | undefined> {
  const branch = (await readItemWork(checkout, origin, [item])).get(item);
  if (!branch) return undefined;
  // It only goes back to a session, where no gate of the person's runs.
  const asked = { item, branch: branch.name, tip: branch.tip, allowToolingChanges: true, ...branch.consent };
  return (await gatherWork(checkout, origin, asked).catch(ifRefused()))?.work.at(-1)?.id;
}

async function planRetry(checkout: Checkout, { row, remote }: HandOff, number: number): Promise<SendRequest["retry"]> {
  const origin = await fetchOrigin(checkout);
  // Work that has a pull request, or has passed, stays the base when a later attempt builds nothing. Only a conflict gives it up.
  const kept =
    row.reason?.code === "conflict"
      ? null
      : ((await shippedLanding(checkout, origin, row.item)) ??
        (await readPassedWork(checkout.root)).get(row.item) ??
        null);
  const built = row.landing ?? (kept && { commit: kept });
  // The branch as it stands, unless newer work that has not passed is beside it.
  const tip =
    row.landing?.branch === uncheckedBranch(row.item) ? undefined : await readLandingTip(checkout.root, row.item);
  const hasOwn = tip && (await readBranchWork(checkout, origin.base, row.item, tip)).own.length > 0;
  const landing = hasOwn && row.state !== "dropped" ? { ...built, commit: tip } : built;
  return retryAfter(checkout, row.item, origin, {
    number,
    reason: row.reason,
    report: remote?.found?.report,
    tip: remote?.tip,
    handedBack: row.reason?.code === "conflict" ? await readConflictingWork(checkout, origin, row.item) : undefined,
    landing,
    feedback: await readFeedback(checkout, origin, row.item, built?.commit),
  });
}

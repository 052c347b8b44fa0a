import { readPassedWork } from "../activities/collect/passed-work.ts";
import type { Checkout } from "../activities/git/checkout.ts";
import { fetchOrigin } from "../activities/git/fetch.ts";
import { lastLaunches } from "../activities/hand-off/last-launches.ts";
import { retryAfter } from "../activities/hand-off/retry.ts";
import { readRequest } from "../activities/home/requests.ts";
import { readFeedback, shippedLanding } from "../activities/ship/feedback.ts";
import type { SendRequest } from "../domain/hand-off/request.ts";
import { refusal } from "../domain/refusal.ts";
import { locateItem } from "./hand-offs/item.ts";
import { awaitClosing } from "./hand-offs/open-run.ts";
import { type HandOff, readHandOff } from "./hand-offs/rows.ts";
import { sendItem } from "./hand-offs/start.ts";
import type { Outcome } from "./output.ts";
import { draftFor, type SendOptions } from "./send.ts";
import { requireNotShipping } from "./ship/read.ts";
import { describeHandOff } from "./views/hand-off.ts";

export async function run(typed: string, options: SendOptions): Promise<Outcome> {
  const { checkout, item } = await locateItem(typed);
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
  const sent = await sendItem(checkout, {
    ...draft,
    confirmedText: draft.confirmedText ?? lastSend?.confirmedText,
    retry,
  });
  return { json: sent.row, text: describeHandOff(sent.row), exit: sent.exit };
}

/** What the person told an earlier session still holds. An empty note takes it back. */
function withEarlierNote(earlier: string | undefined, note: string | undefined): string | undefined {
  if (note?.trim() === "") return undefined;
  return earlier && note && !earlier.split("\n\n").includes(note) ? `${earlier}\n\n${note}` : (earlier ?? note);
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
  const landing = row.landing ?? (kept && { commit: kept });
  return retryAfter(checkout, row.item, origin, {
    number,
    reason: row.reason,
    report: remote?.found?.report,
    tip: origin.branches.get(row.branch ?? ""),
    landing,
    feedback: await readFeedback(checkout, origin, row.item, landing?.commit),
  });
}

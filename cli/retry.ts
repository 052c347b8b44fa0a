import { fetchOrigin } from "../activities/git/fetch.ts";
import { retryAfter } from "../activities/hand-off/retry.ts";
import { readRequest } from "../activities/home/requests.ts";
import { refusal } from "../domain/refusal.ts";
import { locateItem } from "./hand-offs/item.ts";
import { readHandOff } from "./hand-offs/rows.ts";
import { sendItem } from "./hand-offs/start.ts";
import type { Outcome } from "./output.ts";
import { draftFor, type SendOptions } from "./send.ts";
import { describeHandOff } from "./views/hand-off.ts";

export async function run(typed: string, options: SendOptions): Promise<Outcome> {
  const { checkout, item } = await locateItem(typed);
  const { row, run: newest, remote } = await readHandOff(checkout, item);
  if (newest?.isOpen) throw refusal("still-running", { item });
  if (row.state === "landed") throw refusal("already-landed", { item });
  const request = newest && (await readRequest(newest.progress.request));
  const earlier = request?.kind === "send" ? request : undefined;
  const origin = await fetchOrigin(checkout);
  // A retry that never got a session has nothing to add to what the one before it knew.
  const retry =
    (row.report === null && row.session === null && earlier?.retry) ||
    (await retryAfter(checkout.root, origin.base, {
      number: earlier?.retry?.number ?? 1,
      reason: row.reason,
      report: remote?.found?.report,
      tip: origin.branches.get(row.branch ?? ""),
      landing: row.landing,
    }));
  const draft = await draftFor(checkout, item, {
    ...options,
    connector: options.connector ?? row.connector ?? undefined,
  });
  const sent = await sendItem(checkout, {
    ...draft,
    confirmedText: draft.confirmedText ?? earlier?.confirmedText,
    retry,
  });
  return { json: sent.row, text: describeHandOff(sent.row), exit: sent.exit };
}

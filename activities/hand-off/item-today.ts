import { type ItemToday, notesOnItem } from "../../domain/hand-off/notes.ts";
import { type CommitId, type ItemId, isGithubItem } from "../../domain/ids.ts";
import { isRefusal } from "../../domain/refusal.ts";
import { openForge } from "../forge/client.ts";
import { readOpenIssue } from "../forge/issues.ts";
import type { Checkout } from "../git/checkout.ts";
import { commitTree } from "../git/tree.ts";
import { listItems } from "../ledger/items.ts";

interface Then {
  /** The record that the session was sent, if this home sent it. */
  readonly record: string | undefined;
  readonly base: CommitId;
}

/** Says if the item has been closed or changed while the session worked. */
export async function notesOnItemSince(
  checkout: Checkout,
  item: ItemId,
  then: Then,
  base: CommitId,
): Promise<string[]> {
  if (isGithubItem(item)) {
    return issueToday(checkout, item).then(
      (today) => notesOnItem(then.record, today),
      () => ["The issue could not be read, so it may have been closed or changed since it was sent."],
    );
  }
  if (then.base === base && !then.record) return [];
  const recordAt = async (commit: CommitId): Promise<ItemToday> => {
    const file = (await listItems(commitTree(checkout.root, commit))).get(item);
    return { isClosed: file?.finished ?? true, record: file?.blob };
  };
  const sent = then.record ?? (await recordAt(then.base)).record;
  return sent ? notesOnItem(sent, await recordAt(base)) : [];
}

async function issueToday(checkout: Checkout, item: ItemId): Promise<ItemToday> {
  try {
    return { isClosed: false, record: (await readOpenIssue(await openForge(checkout), item)).item.blob };
  } catch (error) {
    if (!isRefusal(error, "issue-closed", "issue-missing")) throw error;
    return { isClosed: true, record: undefined };
  }
}

import type { CommitId, ItemId } from "../../domain/ids.ts";
import { git } from "../git/git.ts";
import { readRefs } from "../git/history.ts";

// Receipts belong to one working tree, and `git clean` removes them. The landing branch is shared, so a ref beside it names
// the last of an item's work that passed. It lasts through retries, until the item is sent afresh.

const PREFIX = "refs/abcd/passed/";

export async function markPassed(root: string, item: ItemId, commit: CommitId): Promise<void> {
  await git(root, ["update-ref", PREFIX + item, commit]);
}

export async function forgetPassed(root: string, item: ItemId): Promise<void> {
  await git(root, ["update-ref", "-d", PREFIX + item]);
}

export async function readPassedWork(root: string): Promise<Map<string, CommitId>> {
  return readRefs(root, PREFIX);
}

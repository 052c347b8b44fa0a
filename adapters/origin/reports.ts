import { parseWipBranch, type WipBranch } from "../../domain/branches.ts";
import { shortId } from "../../domain/commit.ts";
import { branchReport, type CommentReport, commentReport, type FoundReport } from "../../domain/found-report.ts";
import { type CommitId, ItemId } from "../../domain/ids.ts";
import { reportPath } from "../../domain/paths.ts";
import { parseReport, REPORT_MAX_BYTES } from "../../domain/report.ts";
import { bookkeepingMessage } from "../../domain/skip-ci.ts";
import { decode } from "../../domain/text.ts";
import { openForge } from "../forges/registry.ts";
import { type Cache, NO_CACHE } from "../git/cache.ts";
import type { Checkout } from "../git/checkout.ts";
import { treeWithEntries } from "../git/edit-tree.ts";
import type { Origin } from "../git/fetch.ts";
import { git } from "../git/git.ts";
import { readRefs, resolveCommit } from "../git/history.ts";
import { readObjects } from "../git/objects.ts";
import { commitOwn } from "../git/own-commits.ts";

export interface WorkBranch extends WipBranch {
  readonly name: string;
  readonly tip: CommitId;
  readonly found: FoundReport | undefined;
  /** What the person has allowed for this very tip. */
  readonly consent?: { readonly salvage?: boolean; readonly adopt?: boolean };
}

/** Origin's work branches, each with the report at its tip; all of them, or those of some items. */
export async function readWorkBranches(
  root: string,
  origin: Origin,
  items?: readonly ItemId[],
  cache: Cache = NO_CACHE,
): Promise<WorkBranch[]> {
  const wanted = items && new Set(items);
  const branches = [...origin.branches].flatMap(([name, tip]) => {
    const branch = parseWipBranch(name);
    return branch && (wanted?.has(branch.item) ?? true) ? [{ ...branch, name, tip }] : [];
  });
  return withReports(root, branches, cache);
}

/** Gives each the item's report at its tip. */
export async function withReports<Branch extends { readonly item: ItemId; readonly tip: CommitId }>(
  root: string,
  branches: readonly Branch[],
  cache: Cache = NO_CACHE,
): Promise<(Branch & Pick<WorkBranch, "found">)[]> {
  const nameOf = ({ item, tip }: Branch): string => `${tip}:${reportPath(item)}`;
  const found = await cache("reports", branches, nameOf, async (unseen) => {
    const blobs = await readObjects(root, unseen.map(nameOf), REPORT_MAX_BYTES);
    return unseen.map(({ item }, index) => {
      const blob = blobs[index];
      return blob && branchReport(blob.id, blob.bytes && decode(blob.bytes), item);
    });
  });
  return branches.map((branch, index) => ({ ...branch, found: found[index] }));
}

/** Its work is to be checked, or has been. */
export function isTaken({ found, consent }: WorkBranch): boolean {
  return consent?.salvage === true || found?.report?.state === "handed-back";
}

/** Of an item's branches under several prefixes, the one with the latest report. */
export function newestBranch(branches: readonly WorkBranch[]): WorkBranch | undefined {
  const time = ({ found }: WorkBranch): number => (found?.report ? Date.parse(found.report.finishedAt) : 0);
  return branches.toSorted((a, b) => time(b) - time(a))[0];
}

/** Keeps the work in this checkout, whatever becomes of its branch on origin. */
export async function keepHandedBack(root: string, item: ItemId, tip: CommitId): Promise<void> {
  await git(root, ["update-ref", handedBackRef(item, tip), tip]);
}

export async function wasHandedBackHere(root: string, { item, tip }: WorkBranch): Promise<boolean> {
  return (await resolveCommit(root, handedBackRef(item, tip))) !== undefined;
}

/** The items whose work, on origin or as it was handed back, holds the commit. */
export async function itemsHolding(root: string, commit: CommitId): Promise<ItemId[]> {
  const args = ["for-each-ref", "--format=%(refname:lstrip=3)", "--contains", commit];
  const [pushed, kept] = await Promise.all([
    git(root, [...args, "refs/remotes/origin"]),
    git(root, [...args, HANDED_BACK]),
  ]);
  const items = [
    ...pushed.split("\n").map((branch) => parseWipBranch(branch)?.item),
    ...kept.split("\n").map((name) => ItemId.safeParse(name.split("/")[0]).data),
  ];
  return [...new Set(items.flatMap((item) => item ?? []))];
}

/** Every tip that has been kept for the item. */
export async function readHandedBack(root: string, item: ItemId): Promise<CommitId[]> {
  return [...(await readRefs(root, `${HANDED_BACK}${item}/`)).values()];
}

const HANDED_BACK = "refs/abcd/handed-back/";

export function handedBackRef(item: ItemId, tip: CommitId): string {
  return `${HANDED_BACK}${item}/${shortId(tip)}`;
}

/** The reports on the tracking issue, from trusted authors only. */
export async function readCommentReports(
  checkout: Checkout,
  trackingIssue: number | null | undefined,
): Promise<CommentReport[]> {
  if (!trackingIssue) return [];
  const comments = await (await openForge(checkout)).pollComments(
    trackingIssue,
    (body) => !("problem" in parseReport(body)),
  );
  return comments.flatMap((comment) => commentReport(comment) ?? []);
}

/** A commit on top of `parent` that holds the report alone, whatever is staged. */
export async function commitReport(root: string, parent: CommitId, item: ItemId, text: string): Promise<CommitId> {
  const blob = await git(root, ["hash-object", "-w", "--stdin"], { input: text });
  const tree = await treeWithEntries(root, parent, [`100644 ${blob}\t${reportPath(item)}`]);
  return commitOwn(root, tree, [parent], bookkeepingMessage(`abcd report: ${item}`));
}

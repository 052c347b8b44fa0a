import { join } from "node:path";
import * as z from "zod";
import { Evidence } from "../../domain/evidence/evidence.ts";
import { StoredReason } from "../../domain/hand-off/progress.ts";
import { CommitId, ItemId } from "../../domain/ids.ts";
import type { Checkout } from "../git/checkout.ts";
import { readStored, writePrivate } from "../system/files.ts";
import { withLock } from "../system/lock.ts";

/** A blocker's work, as it stood when other work was built on it. */
const Blocker = z.object({ item: ItemId, tip: CommitId, tree: z.string(), sentAt: CommitId.optional() });
export type Blocker = z.infer<typeof Blocker>;

/** What a repository remembers of an item's landing branch. All its worktrees share that, as they share the branch. */
const WorkRecord = z.object({
  /** The person's commits, under the ids that they have in branches that abcd built. */
  own: z.array(CommitId).default([]),
  /** Commits of the session's branch whose work the landing branch holds, or else the commit `into`. */
  taken: z.array(z.object({ commit: CommitId, into: CommitId.optional() })).default([]),
  /** The landing branch's tip when the item was last sent. New work may replace that much. */
  sentAt: CommitId.optional(),
  /** The report whose work the person has accepted. */
  accepted: z.string().optional(),
  /** The forms in which the work of `report` may land: as the commits after `base`, up to `commit`. */
  forms: z.array(z.object({ report: z.string(), base: CommitId, commit: CommitId })).default([]),
  /** What was learnt of the tests of the work `commit`. There is no result while they are still to be tried. */
  evidence: z.object({ commit: CommitId, result: Evidence.optional() }).optional(),
  /** Where its blockers' work ends and its own begins. A tree stays the same through signing and rewording. */
  floors: z.array(z.object({ tree: z.string(), on: z.array(Blocker) })).optional(),
  /** The pull request that `land` opened for the work `tip`. */
  pull: z.object({ tip: CommitId, branch: z.string(), url: z.string() }).optional(),
  /** `land` found that the work `tip` fails with these others, on a default branch that had one of `trees`. */
  breaks: z
    .object({
      tip: CommitId,
      with: z.array(z.object({ item: ItemId, tip: CommitId })),
      trees: z.array(z.string()),
      reason: StoredReason,
    })
    .optional(),
});
export type WorkRecord = z.infer<typeof WorkRecord>;

const WorkRecords = z.record(z.string(), WorkRecord);

function fileIn({ gitFolder }: Checkout): string {
  return join(gitFolder, "abcd-work.json");
}

export async function readWorkRecords(checkout: Checkout): Promise<(item: ItemId) => WorkRecord> {
  const records = (await readStored(fileIn(checkout), WorkRecords)) ?? {};
  return (item) => records[item] ?? { own: [], taken: [], forms: [] };
}

export async function readWorkRecord(checkout: Checkout, item: ItemId): Promise<WorkRecord> {
  return (await readWorkRecords(checkout))(item);
}

export function updateWorkRecord(
  checkout: Checkout,
  item: ItemId,
  change: (record: WorkRecord) => Partial<WorkRecord>,
): Promise<void> {
  return updateWorkRecords(checkout, [{ item }], change);
}

/** Changes the record of each entry's item, with one write. */
export function updateWorkRecords<Entry extends { readonly item: ItemId }>(
  checkout: Checkout,
  entries: readonly Entry[],
  change: (record: WorkRecord, entry: Entry) => Partial<WorkRecord>,
): Promise<void> {
  return withLock(fileIn(checkout), async () => {
    const records = (await readStored(fileIn(checkout), WorkRecords)) ?? {};
    const before = JSON.stringify(records);
    for (const entry of entries) {
      const record = records[entry.item] ?? WorkRecord.parse({});
      records[entry.item] = { ...record, ...change(record, entry) };
    }
    const json = JSON.stringify(records);
    if (json !== before) await writePrivate(fileIn(checkout), json);
  });
}

const MOST_FORMS = 8;

/** Noted before any push, so that the work is known again however it has been squashed, signed or merged with other work. */
export function rememberForms(
  checkout: Checkout,
  entries: readonly (WorkRecord["forms"][number] & { readonly item: ItemId })[],
): Promise<void> {
  return updateWorkRecords(checkout, entries, ({ forms }, { item: _item, ...form }) => ({
    forms: [...forms.filter(({ commit }) => commit !== form.commit), form].slice(-MOST_FORMS),
  }));
}

export async function readProposedBranches(checkout: Checkout): Promise<{ item: ItemId; branch: string }[]> {
  const records = Object.entries((await readStored(fileIn(checkout), WorkRecords)) ?? {});
  return records.flatMap(([item, { pull }]) => (pull ? [{ item: ItemId.parse(item), branch: pull.branch }] : []));
}

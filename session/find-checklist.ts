import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { localPath, openCheckout, worktreesOf } from "../adapters/git/checkout.ts";
import { gitIfAny } from "../adapters/git/git.ts";
import { type PulledChecklist, pullNow, readPulledChecklists } from "../adapters/sync/pulled.ts";
import { copyId } from "../adapters/sync/settings.ts";
import { hasCode } from "../adapters/system/files.ts";
import { CHECKLIST_FILE, readChecklist } from "../adapters/working-copy/checklist.ts";
import type { Checklist } from "../domain/checklist/checklist.ts";
import { sharedTask, type Task, taskOf } from "../domain/checklist/same-task.ts";
import { describeReason, fullReason, ifRefused } from "../domain/refusal.ts";

export interface FoundChecklist {
  /** Only the folder's name, for one that came by the sync. */
  readonly root: string;
  /** The machine that it was synced from. Null for one that is on this disk. */
  readonly machine: string | null;
  readonly checklist: Checklist;
  /** What shows it to be the same task. Null where this folder has no checklist, and nothing else says. */
  readonly shares: string | null;
}

const MOST_CHECKLISTS_READ = 200;
const DEEPEST_FOLDER = 6;
const MOST_FOLDERS = 20_000;
const NEVER_HOLDS_A_CHECKOUT = new Set([".git", ".abcd", "node_modules"]);

/** The newest checklist for the same task on this disk or on another machine, if it is newer than `own`. The notes say what was not read. */
export async function findNewerChecklist(
  folder: string,
  root: string | undefined,
  own: Checklist | undefined,
): Promise<{ newer: FoundChecklist | undefined; notes: string[] }> {
  const below = await repositoriesBelow(folder);
  const others = [...new Set([...(root ? await worktreesOf(root) : []), ...below.roots])].filter((it) => it !== root);
  const dated = await newestFirst(others);
  const notes = [
    ...(below.isCutShort ? [`Only the nearest ${MOST_FOLDERS} folders were searched.`] : []),
    ...(dated.length > MOST_CHECKLISTS_READ
      ? [`Only the ${MOST_CHECKLISTS_READ} newest of ${dated.length} checklists were read.`]
      : []),
  ];
  const hasItems = own !== undefined && own.items.length > 0;
  const task = hasItems ? taskOf(own.items) : await taskOfBranch(root);
  const ownMs = own ? Date.parse(own.updated_at) : 0;
  const sharedWith = ({ items }: Checklist): string | null => sharedTask(task, taskOf(items)) ?? null;
  const found: FoundChecklist[] = [];
  for (const { root: other, changedMs } of dated.slice(0, MOST_CHECKLISTS_READ)) {
    const { checklist, fault } = await readChecklist(other);
    if (fault && changedMs > ownMs)
      notes.push(`The checklist in ${other} may be newer, but fails its checks. Run \`abcd checklist show\` there.`);
    if (checklist?.items.length && Date.parse(checklist.updated_at) > ownMs)
      found.push({ root: other, machine: null, checklist, shares: sharedWith(checklist) });
  }
  const onDisk = dated.map((each) => copyId(each.root));
  for (const { source, ownCopy, checklist } of root ? await pulledFor(root, notes) : []) {
    const { machine, folder } = source;
    if (ownCopy && onDisk.includes(ownCopy)) continue;
    if (!checklist) notes.push(`A checklist that was synced from ${machine} fails its checks, and is left out.`);
    else if (checklist.items.length > 0 && Date.parse(checklist.updated_at) > ownMs)
      found.push({ root: folder, machine, checklist, shares: sharedWith(checklist) });
  }
  found.sort((a, b) => Date.parse(b.checklist.updated_at) - Date.parse(a.checklist.updated_at));
  return { newer: found.find(({ shares }) => shares) ?? (hasItems ? undefined : found[0]), notes };
}

async function pulledFor(root: string, notes: string[]): Promise<PulledChecklist[]> {
  const checkout = await openCheckout(root).catch(ifRefused("no-origin"));
  if (!checkout) return [];
  const unread = (error: unknown): [] => {
    const why = hasCode(error, "ELOCKED")
      ? "A sync is running: look again when it has ended."
      : describeReason(fullReason(error));
    notes.push(`Another machine may have a newer checklist. ${why}`);
    return [];
  };
  await pullNow(checkout).catch(unread);
  return readPulledChecklists(checkout).catch(unread);
}

async function taskOfBranch(root: string | undefined): Promise<Task> {
  const branch = root && (await gitIfAny(root, ["symbolic-ref", "--quiet", "--short", "HEAD"]));
  return { names: branch ? [branch] : [], titles: [] };
}

/** Nearest first, and through no symbolic link. */
async function repositoriesBelow(start: string): Promise<{ roots: string[]; isCutShort: boolean }> {
  const roots: string[] = [];
  const queue = [{ folder: start, depth: 0 }];
  for (const [visited, { folder, depth }] of queue.entries()) {
    if (visited === MOST_FOLDERS) return { roots, isCutShort: true };
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      if (entry.name === ".git") roots.push(folder);
      if (entry.isDirectory() && depth < DEEPEST_FOLDER && !NEVER_HOLDS_A_CHECKOUT.has(entry.name))
        queue.push({ folder: join(folder, entry.name), depth: depth + 1 });
    }
  }
  return { roots, isCutShort: false };
}

async function newestFirst(roots: readonly string[]): Promise<{ root: string; changedMs: number }[]> {
  const files = await Promise.all(roots.map((root) => stat(localPath(root, CHECKLIST_FILE)).catch(() => undefined)));
  return roots
    .flatMap((root, index) => (files[index] ? [{ root, changedMs: files[index].mtimeMs }] : []))
    .sort((a, b) => b.changedMs - a.changedMs);
}

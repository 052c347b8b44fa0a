import { existsSync } from "node:fs";
import { readFile, realpath, stat } from "node:fs/promises";
import { hostname } from "node:os";
import { basename, join } from "node:path";
import { CHECKLIST_MAX_BYTES } from "../../domain/checklist/checklist.ts";
import { isWithin } from "../../domain/path-folding.ts";
import { ifRefused } from "../../domain/refusal.ts";
import type { Embargo } from "../../domain/scan/embargo.ts";
import {
  CHECKLIST_NAME,
  HAND_OFFS_NAME,
  HandOffRecord,
  type HeldFile,
  SOURCE_NAME,
  Source,
} from "../../domain/sync.ts";
import { decode, utcSeconds } from "../../domain/text.ts";
import { loadEmbargoOffline } from "../embargo/store.ts";
import { type Checkout, localPath, openCheckout, worktreesOf } from "../git/checkout.ts";
import { homeId, homePath } from "../home/home.ts";
import { rememberedRoots } from "../home/working-copies.ts";
import { maskText, scanBytes } from "../scan/text.ts";
import { ifMissing } from "../system/files.ts";
import { CHECKLIST_FILE } from "../working-copy/checklist.ts";
import { checkChecklist } from "../working-copy/checklist-scan.ts";
import { jsonText } from "../working-copy/project-files.ts";
import { parseClean, shortRoots } from "./pulled.ts";
import { cloneOf, LARGEST_FILE_BYTES, readPulled } from "./repository.ts";
import { copyId, notedWorkingCopies, type SyncSettings, syncPath } from "./settings.ts";

/** A file on this machine that differs from what was pushed. */
export interface Change {
  readonly file: string;
  readonly changedAt: string;
  /** By their paths in the sync repository. They go together. */
  readonly texts: ReadonlyMap<string, string>;
}

export interface Survey {
  /** The one folder of the sync repository that this machine writes in. */
  readonly folder: string;
  readonly roots: readonly string[];
  /** Every file that could be synced, whether or not it is there. */
  readonly files: readonly string[];
  readonly changes: readonly Change[];
  readonly held: readonly HeldFile[];
  readonly embargo: Embargo | undefined;
}

interface Entry {
  readonly file: string;
  /** The first is the file's own. The second only says where it came from, and goes when it does. */
  readonly paths: readonly [string] | readonly [string, string];
  /** The text for each of `paths`, or the rule that the file breaks. */
  read(bytes: Buffer): Promise<string[] | { rule: string }>;
}

const [INVALID, UNREADABLE] = ["invalid", "unreadable"];

export function recordFile(originKey: string): string {
  return syncPath(originKey, HAND_OFFS_NAME);
}

/** Reads and scans all that the allowlist admits, as it is now. It asks no remote, and trusts no earlier sync. */
export async function survey(checkout: Checkout, settings: SyncSettings): Promise<Survey> {
  const { root, originKey } = checkout;
  const folder = `${originKey}/${await homeId()}`;
  const [roots, embargo, rootIds] = await Promise.all([
    workingCopies(checkout, settings),
    loadEmbargoOffline(checkout),
    shortRoots(root),
  ]);
  const pushed = await readPulled(cloneOf(originKey), (path) => path.startsWith(`${folder}/`));
  const pushedAt = (path: string): Buffer | undefined => pushed.find((file) => file.path === path)?.bytes;
  const isPushed = async ([own, source]: Entry["paths"], [text]: readonly string[]): Promise<boolean> =>
    pushedAt(own)?.toString() === text && (!source || (await parseClean(pushedAt(source), Source)) !== undefined);
  const entries = [
    ...roots.map((each) => checklistEntry(each, `${folder}/${copyId(each)}`, rootIds, embargo)),
    recordEntry(recordFile(originKey), `${folder}/${HAND_OFFS_NAME}`),
  ];

  const [changes, held]: [Change[], HeldFile[]] = [[], []];
  for (const entry of entries.filter(({ file }) => !settings.skipped.includes(file))) {
    const { file, paths } = entry;
    const found = await examine(entry, embargo);
    if (!found) continue;
    if ("rule" in found) held.push({ path: file, rule: found.rule });
    else if (!(await isPushed(paths, found.texts)))
      changes.push({
        file,
        changedAt: found.changedAt,
        texts: new Map(paths.map((path, index) => [path, found.texts[index] ?? ""])),
      });
  }
  return { folder, roots, files: entries.map(({ file }) => file), changes, held, embargo };
}

/** Undefined for a file that is not there. Its pushed copy stays, since that is how it comes back after `git clean`. */
async function examine(
  { file, read }: Entry,
  embargo: Embargo | undefined,
): Promise<{ texts: string[]; changedAt: string } | { rule: string } | undefined> {
  const ruleIn = async (bytes: Uint8Array): Promise<string | undefined> =>
    (await scanBytes(bytes, "", embargo))[0]?.rule;
  const stats = await stat(file)
    .catch(ifMissing)
    .catch(() => null);
  if (stats === undefined) return undefined;
  const bytes =
    stats?.isFile() && stats.size <= LARGEST_FILE_BYTES ? await readFile(file).catch(() => undefined) : undefined;
  if (!stats || !bytes) return { rule: UNREADABLE };
  const texts = await read(bytes);
  // The file as it was typed may name the better rule, and what would be committed is another text.
  if (!Array.isArray(texts))
    return {
      rule: (texts.rule === INVALID && bytes.length <= CHECKLIST_MAX_BYTES && (await ruleIn(bytes))) || texts.rule,
    };
  for (const text of texts) {
    const rule = await ruleIn(Buffer.from(text));
    if (rule) return { rule };
  }
  return { texts, changedAt: utcSeconds(stats.mtime) };
}

function checklistEntry(root: string, folder: string, roots: readonly string[], embargo: Embargo | undefined): Entry {
  return {
    file: localPath(root, CHECKLIST_FILE),
    paths: [`${folder}/${CHECKLIST_NAME}`, `${folder}/${SOURCE_NAME}`],
    async read(bytes) {
      const checked = await checkChecklist(bytes);
      if (checked.is !== "good") return { rule: checked.rule ?? INVALID };
      const [machine, name] = [
        await maskText(hostname().replace(/\..*/, ""), embargo),
        await maskText(basename(root), embargo),
      ];
      return [jsonText(checked.checklist), jsonText({ roots, machine, folder: name })];
    },
  };
}

function recordEntry(file: string, path: string): Entry {
  return {
    file,
    paths: [path],
    read: async (bytes) => ((await parseClean(bytes, HandOffRecord)) ? [decode(bytes)] : { rule: INVALID }),
  };
}

/** The clones of this repository that the home knows, and their worktrees. abcd's own clones are not the person's. */
async function workingCopies(checkout: Checkout, settings: SyncSettings): Promise<string[]> {
  const home = await realpath(homePath());
  const roots = new Set([checkout.root, ...(await worktreesOf(checkout.root))]);
  for (const known of new Set([...settings.roots, ...(await rememberedRoots()), ...(await notedWorkingCopies())])) {
    if (roots.has(known) || !existsSync(join(known, ".git"))) continue;
    if ((await openCheckout(known).catch(ifRefused()))?.originKey === checkout.originKey)
      for (const root of await worktreesOf(known)) roots.add(root);
  }
  return [...roots].filter((root) => existsSync(join(root, ".git")) && !isWithin(root, home)).sort();
}

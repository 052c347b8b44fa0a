import { readlink } from "node:fs/promises";
import { join } from "node:path";
import { CommitId, type ItemId } from "../../../domain/ids.ts";
import {
  DEVELOPMENT_FOLDER,
  filesOf,
  findRecord,
  ISSUES_FOLDER,
  locateRecord,
} from "../../../domain/ledger/catalog.ts";
import type { LedgerItem } from "../../../domain/ledger/record.ts";
import { refusal } from "../../../domain/refusal.ts";
import type { Checkout } from "../../git/checkout.ts";
import type { Origin } from "../../git/fetch.ts";
import { git, nulSeparated, tryGit } from "../../git/git.ts";
import { commitTree, type TreeFile, workingTree } from "../../git/tree.ts";
import { readReadiness, requireReady } from "./items.ts";
import { type Ledger, openLedger } from "./ledger.ts";

const MAX_PATHS_SHOWN = 10;
/** On one command line. */
const MOST_PATHS_NAMED = 100;

/** The item as a session will read it, provided that it is ready and is what the person sees here. */
export async function readPublishedItem({ root }: Checkout, origin: Origin, id: ItemId): Promise<LedgerItem> {
  const [here, there] = await Promise.all([openLedger(workingTree(root)), openLedger(commitTree(root, origin.base))]);
  const about = { id, branch: origin.defaultBranch };
  const [local] = filesOf(here.catalog, id);
  const published = filesOf(there.catalog, id);
  if (published[0] && published.every((file) => file.finished))
    throw refusal("finished-on-origin", { ...about, state: published[0].state });
  if (!local && !published[0]) return requireReady(await readReadiness(here, id));

  // Being behind comes first: what is wrong with the record here may be mended on origin already.
  const differing = await differencesFor(root, id, here, there);
  const stale = await changedOnOrigin(root, origin.base, differing);
  if (stale.length > 0) throw refusal("checkout-behind", { ...about, paths: listed(stale) });
  if (local) requireReady(await readReadiness(here, id));
  if (local && !findRecord(there.catalog, id)) throw refusal("record-unpushed", { ...about, path: local.path });
  if (differing.length > 0) throw refusal("record-edited", { ...about, paths: listed(differing) });
  return requireReady(await readReadiness(there, id));
}

/** The ids of the issue records that were changed here since this checkout's history left origin's. */
export async function issuesChangedHere(root: string, base: CommitId): Promise<Set<string>> {
  const fork = CommitId.safeParse((await tryGit(root, ["merge-base", "HEAD", base])).stdout.trim()).data ?? base;
  // git's index rules most changes out without reading a file.
  const [differing, tagged] = await Promise.all([
    git(root, ["diff-index", "-z", "--name-only", fork, "--", ISSUES_FOLDER]),
    git(root, ["ls-files", "-z", "-v", "--cached", "--others", "--", ISSUES_FOLDER]),
  ]);
  // Any tag but H is for a file that is untracked, or that git has been told not to look at.
  const unwatched = nulSeparated(tagged).flatMap((line) => (line.startsWith("H") ? [] : [line.slice(2)]));
  const suspects = [...new Set([...nulSeparated(differing), ...unwatched])].filter((path) => locateRecord(path));
  if (suspects.length === 0) return new Set();
  const paths = suspects.length > MOST_PATHS_NAMED ? [ISSUES_FOLDER] : suspects;
  const [onDisk, committed] = await Promise.all([
    workingTree(root).list(...paths),
    commitTree(root, fork).list(...paths),
  ]);
  const records = onDisk.filter(({ path }) => locateRecord(path));
  return new Set((await differingPaths(root, records, committed)).flatMap((path) => locateRecord(path)?.id ?? []));
}

/** An issue stands alone. An intent leans on specs, decisions and notes, so their whole folder must agree. */
async function differencesFor(root: string, id: ItemId, here: Ledger, there: Ledger): Promise<string[]> {
  if (id.startsWith("iss-")) return differingPaths(root, filesOf(here.catalog, id), filesOf(there.catalog, id));
  const [onDisk, committed, ignored] = await Promise.all([
    here.tree.list(DEVELOPMENT_FOLDER),
    there.tree.list(DEVELOPMENT_FOLDER),
    ignoredPaths(root, DEVELOPMENT_FOLDER),
  ]);
  for (const { path } of committed) ignored.delete(path);
  return (await differingPaths(root, onDisk, committed)).filter((path) => !ignored.has(path));
}

/** Those of `paths` that origin changed since this checkout's history left it. */
async function changedOnOrigin(root: string, base: CommitId, paths: readonly string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const fork = await tryGit(root, ["merge-base", "HEAD", base]);
  // With no commit in common, as on an unborn branch, nothing says which side changed.
  if (fork.exitCode !== 0) return [];
  const changed = await git(root, ["diff-tree", "-r", "-z", "--name-only", fork.stdout.trim(), base, "--", ".abcd"]);
  const moved = new Set(nulSeparated(changed));
  return paths.filter((path) => moved.has(path));
}

function listed(paths: readonly string[]): string {
  const more = paths.length - MAX_PATHS_SHOWN;
  return [...paths.slice(0, MAX_PATHS_SHOWN), ...(more > 0 ? [`and ${more} more`] : [])].join("\n");
}

/** The paths at which files on disk differ from a commit's. `git diff` would rewrite the index, so this hashes. */
async function differingPaths(
  root: string,
  onDisk: readonly TreeFile[],
  committed: readonly TreeFile[],
): Promise<string[]> {
  const blobs = new Map(committed.map((file) => [file.path, file.blob]));
  const present = new Set(onDisk.map((file) => file.path));
  const shared = onDisk.filter((file) => blobs.has(file.path) && !file.blob);
  const differing = [
    ...[...blobs.keys(), ...present].filter((path) => !blobs.has(path) || !present.has(path)),
    ...onDisk.flatMap(({ path, blob }) => (blob && blob !== (blobs.get(path) ?? blob) ? [path] : [])),
  ];

  let files = shared.filter((file) => file.kind !== "link").map((file) => file.path);
  // A file committed with CRLF is clean under core.autocrlf too, though the filter would change it.
  for (const flags of [[], ["--no-filters"]]) {
    if (files.length === 0) break;
    const input = files.map((path) => `${cQuoted(path)}\n`).join("");
    const hashes = (await git(root, ["hash-object", ...flags, "--stdin-paths"], { input })).split("\n");
    files = files.filter((path, index) => hashes[index] !== blobs.get(path));
  }
  for (const { path } of shared.filter((file) => file.kind === "link")) {
    const input = await readlink(join(root, path));
    if ((await git(root, ["hash-object", "--stdin"], { input })) !== blobs.get(path)) differing.push(path);
  }
  return [...differing, ...files].sort();
}

/** Untracked files that git is told to ignore, such as an editor's backups. */
async function ignoredPaths(root: string, folder: string): Promise<Set<string>> {
  const args = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", folder];
  return new Set(nulSeparated(await git(root, args)));
}

function cQuoted(path: string): string {
  return `"${path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
}

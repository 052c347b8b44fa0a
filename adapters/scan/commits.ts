import type { Commit } from "../../domain/commit.ts";
import type { CommitId } from "../../domain/ids.ts";
import type { Embargo } from "../../domain/scan/embargo.ts";
import { distinct, type Finding, isGenerated, isHigh, withoutEchoes } from "../../domain/scan/finding.ts";
import { readingsOfText } from "../../domain/scan/readings.ts";
import { type Change, ownChanges } from "../git/changes.ts";
import { commitTree } from "../git/tree.ts";
import { type Mark, markOf, scanBlobs } from "./blobs.ts";
import { findHits } from "./scanner.ts";
import { maskText } from "./text.ts";

export interface CommitScanOptions {
  /** Line numbers are those of this commit's files. */
  readonly tip: CommitId;
  /** The `scan.allow` fingerprints. */
  readonly allow: readonly string[];
  readonly embargo?: Embargo;
  /** Asked once for each address that is found, and only then. */
  readonly isKnownAddress?: (address: string) => Promise<boolean> | boolean;
}

type Placed = Mark & Pick<Finding, "file" | "commit">;

/** Scans what the commits add: to files, as file names, and as messages. Give the commits oldest first. */
export async function scanCommits(
  root: string,
  commits: readonly Commit[],
  options: CommitScanOptions,
): Promise<Finding[]> {
  const { allow, embargo, isKnownAddress } = options;
  const changes = await ownChanges(root, commits);
  const placed = [
    ...(await inFiles(root, changes, options)),
    ...(await inFileNames(changes, embargo)),
    ...(await inMessages(commits, embargo)),
  ];
  const isKnown = remembering((address) => isKnownAddress?.(address));
  // A file's name can be the very thing that a finding must not repeat.
  const masked = remembering((file) => maskText(file, embargo));
  const findings: Finding[] = [];
  for (const { key: _key, address, ...finding } of placed) {
    if (finding.fingerprint && allow.includes(finding.fingerprint)) continue;
    if (address && (await isKnown(address))) continue;
    findings.push({ ...finding, file: await masked(finding.file) });
  }
  return distinct(findings, (finding) => JSON.stringify(finding));
}

// Whole files are scanned and compared, where a patch would show half of a key that spans lines, and nothing of a
// binary file.
async function inFiles(root: string, changes: readonly Change[], options: CommitScanOptions): Promise<Placed[]> {
  const marks = new Map<string | undefined, Mark[]>();
  const scan = async (blobs: readonly (string | undefined)[]): Promise<void> => {
    const unseen = blobs.flatMap((blob) => (blob && !marks.has(blob) ? [blob] : []));
    for (const [blob, found] of await scanBlobs(root, unseen, options.embargo)) marks.set(blob, found);
  };
  const marksAt = (blob: string | undefined, path: string): Mark[] =>
    (marks.get(blob) ?? []).filter((mark) => isHigh(mark) || !isGenerated(path));

  await scan(changes.map(({ blob }) => blob));
  const suspects = withLastPaths(changes).filter(({ blob, path }) => marksAt(blob, path).length > 0);
  if (suspects.length === 0) return [];
  const tipBlobs = new Map((await commitTree(root, options.tip).list()).map(({ path, blob }) => [path, blob]));
  await scan(suspects.flatMap(({ blobsBefore, lastPath }) => [...blobsBefore, tipBlobs.get(lastPath)]));

  return suspects.flatMap(({ commit, path, lastPath, blob, blobsBefore }) => {
    const before = byKey(blobsBefore.flatMap((parent) => marksAt(parent, path)));
    const atTip = byKey(marksAt(tipBlobs.get(lastPath), lastPath));
    return [...byKey(marksAt(blob, path))].flatMap(([key, found]): Placed[] => {
      if (found.length <= (before.get(key)?.length ?? 0)) return [];
      const stillThere = atTip.get(key)?.map((mark) => ({ ...mark, file: lastPath }));
      return stillThere ?? found.map((mark) => ({ ...mark, file: path, commit }));
    });
  });
}

/** Gives each change the path that its file has after the later renames. */
function withLastPaths(changes: readonly Change[]): (Change & { lastPath: string })[] {
  const renamed = new Map<string, string>();
  const newestFirst = changes.toReversed().map((change) => {
    const lastPath = renamed.get(change.path) ?? change.path;
    if (change.from) renamed.set(change.from, lastPath);
    return { ...change, lastPath };
  });
  return newestFirst.reverse();
}

function byKey(marks: readonly Mark[]): Map<string, Mark[]> {
  const groups = new Map<string, Mark[]>(marks.map(({ key }) => [key, []]));
  for (const mark of marks) groups.get(mark.key)?.push(mark);
  return groups;
}

async function inFileNames(changes: readonly Change[], embargo: Embargo | undefined): Promise<Placed[]> {
  const placed: Placed[] = [];
  for (const { path, commit } of changes.filter(({ isNewPath }) => isNewPath)) {
    for (const hit of (await findHits(path, "file", embargo)).filter(isHigh)) {
      placed.push({ ...markOf(hit), file: path, commit, fix: `It is in the file's name. ${hit.fix}` });
    }
  }
  return placed;
}

/** A message is public text, and no fixture. */
async function inMessages(commits: readonly Commit[], embargo: Embargo | undefined): Promise<Placed[]> {
  const placed: Placed[] = [];
  for (const { id, message } of commits) {
    const readings = await Promise.all(readingsOfText(message).map((text) => findHits(text, "text", embargo)));
    for (const hit of readings.flatMap(withoutEchoes)) {
      const { fingerprint: _fingerprint, ...mark } = markOf(hit);
      placed.push({ ...mark, file: "commit message", commit: id });
    }
  }
  return placed;
}

function remembering<Value>(compute: (key: string) => Value): (key: string) => Value {
  const known = new Map<string, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

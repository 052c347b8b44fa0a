/** Work that the default branch holds, or held once and has had taken out again. */
export type Landed = "landed" | "reverted";

/** A change to one path by a commit of the default branch. Later commits have higher positions. */
export interface Edit {
  readonly position: number;
  readonly path: string;
  readonly entry: string;
}

export interface Candidate {
  readonly position: number;
  /** Each of the work's paths is exactly as the work left it, so no merge is needed to tell. */
  readonly isExact: boolean;
}

/** What a merge of some work into a commit would do to that commit. */
export interface TrialMerge {
  readonly conflicted: readonly string[];
  /** Without conflicts. */
  readonly changed: readonly string[];
}

/**
 * The commits at which the work may have arrived, oldest first: each changes one of its paths, and by then all have changed.
 * `work` gives each path's entry as the work left it, and `edits` are the changes to those paths since it began.
 */
export function candidatesFor(work: ReadonlyMap<string, string>, edits: readonly Edit[]): Candidate[] {
  const inOrder = edits.toSorted((one, other) => one.position - other.position);
  const [edited, matching] = [new Set<string>(), new Set<string>()];
  return inOrder.flatMap(({ position, path, entry }, index) => {
    edited.add(path);
    if (entry === work.get(path)) matching.add(path);
    else matching.delete(path);
    const isCandidate = inOrder[index + 1]?.position !== position && edited.size === work.size;
    return isCandidate ? [{ position, isExact: matching.size === work.size }] : [];
  });
}

export function changesNothing({ conflicted, changed }: TrialMerge): boolean {
  return conflicted.length + changed.length === 0;
}

/**
 * Takes the merges of landed work into later commits, oldest first. It is reverted where none of its paths is still as it
 * left them, and some is back as it was; later edits only conflict. That lasts until it arrives again.
 */
export function endsReverted(merges: readonly TrialMerge[], pathCount: number): boolean {
  const isRevert = ({ conflicted, changed }: TrialMerge): boolean =>
    changed.length > 0 && changed.length + conflicted.length >= pathCount;
  return merges.findLastIndex(isRevert) > merges.findLastIndex(changesNothing);
}

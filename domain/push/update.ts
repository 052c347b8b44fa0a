import { CommitId } from "../ids.ts";
import { refusal } from "../refusal.ts";

/** One ref that a push would change. A tag's ids may name tag objects. */
export interface RefUpdate {
  /** Its full name on the remote. */
  readonly ref: string;
  /** Undefined when the remote has no such ref yet. */
  readonly from: CommitId | undefined;
  /** Undefined for a deletion. */
  readonly to: CommitId | undefined;
}

// The first field is the source as it was typed, and may hold spaces: `HEAD@{1 day ago}`.
const LINE = /^.+ ([0-9a-f]{40}|[0-9a-f]{64}) ([^ ]+) ([0-9a-f]{40}|[0-9a-f]{64})$/s;

/** Reads what git gives a pre-push hook on standard input. */
export function parseUpdates(input: string): RefUpdate[] {
  const object = (id: string): CommitId | undefined => (/^0+$/.test(id) ? undefined : CommitId.parse(id));
  return input.split(/\r?\n/).flatMap((line, index) => {
    if (line === "") return [];
    const [, to, ref, from] = LINE.exec(line) ?? [];
    if (!to || !ref || !from) throw refusal("push-input-unreadable", { line: index + 1 });
    return [{ ref, from: object(from), to: object(to) }];
  });
}

export function branchOf(ref: string): string | undefined {
  return /^refs\/heads\/(.+)$/s.exec(ref)?.[1];
}

import { refusal } from "../refusal.ts";
import { oneLine, utcSeconds } from "../text.ts";
import { parseWhen } from "../when.ts";
import type { ChecklistEntry } from "./checklist.ts";

/** An item's fields as they are typed on the command line. An empty text clears its field. */
export interface EntryFlags {
  readonly title?: string;
  readonly state?: string;
  readonly waitsOn?: string;
  readonly nextLook?: string;
  readonly trigger?: string;
  readonly act?: string;
  readonly refs?: string;
  readonly credentialKind?: string;
  readonly credentialScope?: string;
  readonly credentialExpiry?: string;
}

const LONGEST_ID_LIST = 500;

/** The item with the flags applied. It is not checked yet: what cannot be read is passed on, for the write to refuse. */
export function withFlags(
  entry: Pick<ChecklistEntry, "id" | "state"> & Partial<ChecklistEntry>,
  flags: EntryFlags,
  now: Date,
): unknown {
  const time = (typed: string | undefined): string | undefined => {
    const when = typed ? parseWhen(typed, now) : undefined;
    return when ? utcSeconds(when.at) : typed;
  };
  const list = (typed: string | undefined): string[] | undefined => typed?.split(/[\s,]+/).filter(Boolean);
  const promise = { trigger: flags.trigger ?? entry.promise?.trigger, act: flags.act ?? entry.promise?.act };
  const credential = {
    kind: flags.credentialKind ?? entry.credential?.kind,
    scope: list(flags.credentialScope) ?? entry.credential?.scope,
    expiry: time(flags.credentialExpiry) ?? entry.credential?.expiry,
  };
  const stopsWaiting = flags.waitsOn === "" && entry.state === "waiting";
  const refs = list(flags.refs) ?? entry.owner_refs;
  return {
    id: entry.id,
    title: flags.title ?? entry.title,
    state: flags.state ?? (flags.waitsOn ? "waiting" : stopsWaiting ? "working" : entry.state),
    waits_on: flags.waitsOn ?? (flags.state?.toLowerCase() === "working" ? undefined : entry.waits_on),
    next_look: time(flags.nextLook) ?? entry.next_look,
    promise: unlessCleared(promise, flags.trigger),
    owner_refs: refs?.length ? refs : undefined,
    credential: unlessCleared(credential, flags.credentialKind),
  };
}

function unlessCleared(group: object, leadingFlag: string | undefined): object | undefined {
  return leadingFlag === "" || Object.values(group).every((value) => value === undefined) ? undefined : group;
}

/** Changes the items with these ids. A refusal lists the ids that exist, and never repeats the one that was typed. */
export function changeEntries(
  entries: readonly ChecklistEntry[],
  typed: readonly string[],
  change: (entry: ChecklistEntry) => unknown,
): unknown[] {
  const wanted = typed.map((id) => id.trim().toLowerCase());
  const ids = entries.map(({ id }) => id);
  if (!wanted.every((id) => ids.includes(id)))
    throw refusal("checklist-no-item", { ids: oneLine(ids.join(", "), LONGEST_ID_LIST) || "none" });
  return entries.map((entry) => (wanted.includes(entry.id) ? change(entry) : entry));
}

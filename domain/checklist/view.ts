import { oneLine } from "../text.ts";
import { type Credential, type Entry, isOpenEntry } from "./checklist.ts";

const ROOM_FOR_THE_COUNT = 80;

export function describeCredential({ kind, scope, expiry }: Credential): string {
  return `${kind} (scope ${scope.join(", ")}; expiry ${expiry})`;
}

export function describeEntry(entry: Entry): string {
  const { id, title, state, waits_on, next_look, promise, owner_refs = [], credential } = entry;
  const details = [
    waits_on && `waits on ${waits_on}`,
    next_look && `look again at ${next_look}`,
    promise && `when: ${promise.trigger}; then: ${promise.act}`,
    credential && `needs ${describeCredential(credential)}`,
    owner_refs.length > 0 && `for ${owner_refs.join(", ")}`,
  ].filter(Boolean);
  return oneLine([`[${state}] ${id}: ${title}`, ...details].join(" | "), Infinity);
}

/** A line an item, the open ones first. Those that do not fit are counted. */
export function describeEntries(entries: readonly Entry[], maxCharacters = Infinity): string {
  const ordered = entries.toSorted((a, b) => Number(isOpenEntry(b)) - Number(isOpenEntry(a)));
  const lines: string[] = [];
  let room = maxCharacters - ROOM_FOR_THE_COUNT;
  for (const line of ordered.map(describeEntry)) {
    room -= line.length + 1;
    if (room < 0) break;
    lines.push(line);
  }
  const rest = ordered.slice(lines.length);
  const count = `…and ${rest.length} more, ${rest.filter(isOpenEntry).length} of them open.`;
  return [...lines, ...(rest.length > 0 ? [count] : [])].join("\n");
}

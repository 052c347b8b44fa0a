import { type ChecklistEntry, freshId, isOpenEntry } from "./checklist.ts";

const ITEM = /\b(?:iss|itd|spc|gh)-\d+\b|\bpr:\d+\b|(?<![\w&])#\d+\b/gi;
/** Such as PROJ-123. Standards are named in the same way. */
const TICKET = /\b(?!(?:UTF|SHA|ISO|RFC|AES|RSA|TLS|HTTP|IEEE|ECMA|PEP|GPL|CVE|CWE|GPT)-)[A-Z][A-Z0-9]{1,9}-\d+\b/g;
const GENERIC_WORDS = new Set(
  `a add all an and back branch bug bugs build change changes check checklist checks ci clean cleanup code commit continue
  debug doc docs done draft finish fix fixes gates hand in it item lint main merge misc more new next notes open pr
  progress push readme rebase refactor release review run ship step stuff task tasks tbd temp test tests the things this
  tmp to do todo untitled up update updates wip work write`.split(/\s+/),
);

/** What says which task some work belongs to. */
export interface Task {
  /** Ids, titles, references and branch names. */
  readonly names: readonly string[];
  readonly titles: readonly string[];
}

export function taskOf(entries: readonly ChecklistEntry[]): Task {
  return {
    // What an item waits on is someone else's task.
    names: entries.flatMap(({ id, title, owner_refs = [] }) => [id, title, ...owner_refs]),
    titles: entries.map(({ title }) => title),
  };
}

/** What two tasks share that makes them one, or undefined. */
export function sharedTask(ours: Task, theirs: Task): string | undefined {
  const [here, there] = [ours, theirs].map(({ names }) => names.join(" ").replace(/(?<![\w&])#(?=\d)/g, "gh-"));
  const both = `${here} ${there}`;
  // A ticket needs its capitals on one side only, since a branch or an id spells it without them.
  const token = [...(both.match(ITEM) ?? []), ...(both.match(TICKET) ?? [])].find((candidate) =>
    [here, there].every((text = "") => new RegExp(`\\b${candidate}\\b`, "i").test(text)),
  );
  if (token) return token;
  const theirTitles = new Set(theirs.titles.map(folded));
  const title = ours.titles.find((each) => theirTitles.has(folded(each)) && !isGeneric(each));
  return title && `the title "${title}"`;
}

function folded(title: string): string {
  return (
    title
      .normalize("NFKC")
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? []
  ).join(" ");
}

function isGeneric(title: string): boolean {
  return folded(title)
    .split(" ")
    .every((word) => GENERIC_WORDS.has(word) || /^\d*$/.test(word));
}

/** The newer checklist's items, and then the open ones that only the older has. */
export function carriedOn(newer: readonly ChecklistEntry[], older: readonly ChecklistEntry[]): ChecklistEntry[] {
  const titles = new Set(newer.map(({ title }) => folded(title)));
  const entries = [...newer];
  for (const entry of older.filter((each) => isOpenEntry(each) && !titles.has(folded(each.title)))) {
    const isTaken = entries.some(({ id }) => id === entry.id);
    entries.push(isTaken ? { ...entry, id: freshId(entry.id, entries) } : entry);
  }
  return entries;
}

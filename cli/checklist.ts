import { confirm } from "../app/ui.ts";
import {
  CHECKLIST_SCHEMA,
  type Checklist,
  describeEntries,
  describeEntry,
  freshId,
  isOpenEntry,
} from "../domain/checklist/checklist.ts";
import { changeEntries, type EntryFlags, withFlags } from "../domain/checklist/edit.ts";
import { Exit } from "../domain/exit.ts";
import { misuse } from "../domain/refusal.ts";
import { indented, paragraphs, shellWord } from "../domain/text.ts";
import { describeFault } from "../session/checklist.ts";
import {
  editChecklist,
  planRestore,
  readOwnChecklist,
  replaceChecklist,
  restoreChecklist,
} from "../session/edit-checklist.ts";
import type { FoundChecklist } from "../session/find-checklist.ts";
import { readInput } from "./input.ts";
import { note, type Outcome, print, showStatus } from "./output.ts";

export async function show(): Promise<Outcome> {
  const reading = await readOwnChecklist();
  const { checklist, fault } = reading;
  if (fault && !checklist) throw fault;
  if (fault) note(`abcd: ${describeFault(reading)}`);
  if (checklist) return { json: checklist, text: describeChecklist(checklist) };
  return {
    json: { schema: CHECKLIST_SCHEMA, updated_at: null, updated_by: null, items: [] },
    text: "This checkout has no checklist.\nNext: start one with `abcd checklist add <title>`, or look for one with `abcd checklist restore`.",
  };
}

export async function add(words: string[], flags: EntryFlags & { readonly id?: string }): Promise<Outcome> {
  const title = words.join(" ");
  const checklist = await editChecklist((entries) => [
    ...entries,
    withFlags({ id: flags.id ?? freshId(title, entries), title, state: "working" }, flags, new Date()),
  ]);
  return changedOutcome(checklist, [checklist.items.at(-1)?.id ?? ""]);
}

export async function set(id: string, flags: EntryFlags): Promise<Outcome> {
  if (Object.keys(flags).every((flag) => flag === "json"))
    throw misuse("checklist set", "Name a field to change, such as --state.");
  const checklist = await editChecklist((entries) =>
    changeEntries(entries, [id], (entry) => withFlags(entry, flags, new Date())),
  );
  return changedOutcome(checklist, [id]);
}

export async function done(ids: string[]): Promise<Outcome> {
  const checklist = await editChecklist((entries) =>
    changeEntries(entries, ids, (entry) => ({ ...entry, state: "done", waits_on: undefined, next_look: undefined })),
  );
  return changedOutcome(checklist, ids);
}

export async function write(file: string): Promise<Outcome> {
  const checklist = await replaceChecklist(() => readInput(file));
  return { json: checklist, text: describeChecklist(checklist) };
}

interface Options {
  readonly yes?: true;
  readonly json?: true;
}

export async function restore({ yes, json: asJson }: Options): Promise<Outcome> {
  showStatus("Looking for a checklist, on this computer and on the sync remote if there is one.");
  const plan = await planRestore().finally(() => showStatus(""));
  const { root, own, newer, notes } = plan;
  for (const text of notes) note(text);
  if (own.fault) note(`abcd: ${describeFault(own)}`);

  const proposed = newer ? "newer" : own.fault ? "last-good" : own.checklist ? "own" : null;
  const json = { own: own.checklist ?? null, newer: newer ?? null, proposed, isRestored: false, notes };
  const offer = describeOffer(own.checklist, newer);
  if (!root && newer) return { json, text: `${offer}\n\nNext: carry on there, with \`cd ${shellWord(newer.root)}\`.` };
  if (!root || proposed === null)
    return {
      json,
      text: "No checklist was found.\nNext: start one in a repository, with `abcd checklist add <title>`.",
    };
  if (proposed === "own") return { json, text: `${offer}\n\nNo newer one for this task was found. Carry on from it.` };

  const proposal = newer
    ? `copy the newer one ${own.fault ? "over the damaged file" : "here"}, keeping the open items that only this checkout has`
    : "put the last good copy back, in place of the damaged file";
  if (!asJson) print(`${offer}\n\nProposed: ${proposal}.`);
  if (!(yes ?? (asJson ? false : await confirm("Do that?"))))
    return {
      json,
      text: "Nothing was changed.\nNext: to restore the checklist, run `abcd checklist restore --yes`.",
      exit: Exit.confirm,
    };
  const restored = await restoreChecklist(root, plan);
  return { json: { ...json, own: restored, isRestored: true }, text: `\nRestored: ${describeChecklist(restored)}` };
}

function describeOffer(own: Checklist | undefined, newer: FoundChecklist | undefined): string {
  const why = newer?.shares
    ? `it shares ${newer.shares}`
    : "the newest found, and nothing here says which task is yours";
  return paragraphs([
    own
      ? `This checkout's checklist:\n${indented(describeChecklist(own))}`
      : "There is no checklist here to carry on from.",
    newer &&
      `Newer, in ${newer.root}${newer.machine ? ` on ${newer.machine}` : ""} (${why}):\n${indented(describeChecklist(newer.checklist))}`,
  ]);
}

function describeChecklist({ items, updated_at }: Checklist): string {
  const head = `${items.filter(isOpenEntry).length} open of ${items.length}, as of ${updated_at}.`;
  return [head, describeEntries(items)].filter(Boolean).join("\n");
}

/** The outcome of a verb that changed these items. */
function changedOutcome(checklist: Checklist, ids: readonly string[]): Outcome {
  const wanted = ids.map((id) => id.trim().toLowerCase());
  const lines = checklist.items.filter(({ id }) => wanted.includes(id)).map(describeEntry);
  return { json: checklist, text: lines.join("\n") };
}

import { changeChecklist } from "../../activities/checklist/store.ts";
import { freshId } from "../../domain/checklist/checklist.ts";
import { type EntryFlags, withFlags } from "../../domain/checklist/edit.ts";
import type { Outcome } from "../output.ts";
import { enterWorkingCopy } from "./place.ts";
import { changed } from "./view.ts";

export async function run(words: string[], flags: EntryFlags & { readonly id?: string }): Promise<Outcome> {
  const title = words.join(" ");
  const checklist = await changeChecklist(await enterWorkingCopy(), (entries) => [
    ...entries,
    withFlags({ id: flags.id ?? freshId(title, entries), title, state: "working" }, flags, new Date()),
  ]);
  return changed(checklist, [checklist.items.at(-1)?.id ?? ""]);
}

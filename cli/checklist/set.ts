import { changeChecklist } from "../../activities/checklist/store.ts";
import { changing, type EntryFlags, withFlags } from "../../domain/checklist/edit.ts";
import { refusal } from "../../domain/refusal.ts";
import type { Outcome } from "../output.ts";
import { enterWorkingCopy } from "./place.ts";
import { changed } from "./view.ts";

export async function run(id: string, flags: EntryFlags): Promise<Outcome> {
  if (Object.keys(flags).every((flag) => flag === "json"))
    throw refusal("usage", { verb: "checklist set", problem: "Name a field to change, such as --state." });
  const checklist = await changeChecklist(await enterWorkingCopy(), (entries) =>
    changing(entries, [id], (entry) => withFlags(entry, flags, new Date())),
  );
  return changed(checklist, [id]);
}

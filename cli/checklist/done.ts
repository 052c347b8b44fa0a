import { changeChecklist } from "../../activities/checklist/store.ts";
import { changing } from "../../domain/checklist/edit.ts";
import type { Outcome } from "../output.ts";
import { enterWorkingCopy } from "./place.ts";
import { changed } from "./view.ts";

export async function run(ids: string[]): Promise<Outcome> {
  const checklist = await changeChecklist(await enterWorkingCopy(), (entries) =>
    changing(entries, ids, (entry) => ({ ...entry, state: "done", waits_on: undefined, next_look: undefined })),
  );
  return changed(checklist, ids);
}

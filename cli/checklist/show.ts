import { readChecklist } from "../../activities/checklist/store.ts";
import { CHECKLIST_SCHEMA } from "../../domain/checklist/checklist.ts";
import { note, type Outcome } from "../output.ts";
import { enterWorkingCopy } from "./place.ts";
import { describeChecklist, describeFault } from "./view.ts";

export async function run(): Promise<Outcome> {
  const reading = await readChecklist(await enterWorkingCopy());
  const { checklist, fault } = reading;
  if (fault && !checklist) throw fault;
  if (fault) note(`abcd: ${describeFault(reading)}`);
  if (checklist) return { json: checklist, text: describeChecklist(checklist) };
  return {
    json: { schema: CHECKLIST_SCHEMA, updated_at: null, updated_by: null, items: [] },
    text: "This working copy has no checklist.\nNext: start one with `abcd checklist add <title>`, or look for one with `abcd checklist restore`.",
  };
}

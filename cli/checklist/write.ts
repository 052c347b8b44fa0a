import { writeChecklist } from "../../activities/checklist/store.ts";
import { maskText } from "../../activities/scan/text.ts";
import { asRefusal, Refusal } from "../../domain/refusal.ts";
import { readInput } from "../input.ts";
import type { Outcome } from "../output.ts";
import { enterWorkingCopy } from "./place.ts";
import { describeChecklist } from "./view.ts";

export async function run(file: string): Promise<Outcome> {
  // Read before root is dropped: an agent's editing tool may have made the file as root.
  const bytes = await readInput(file).catch(async (error: unknown) => {
    // The checklist's own text, given in place of its file's name, is not repeated with a credential in it.
    const { reason } = asRefusal(error);
    throw new Refusal({ ...reason, message: await maskText(reason.message) });
  });
  const checklist = await writeChecklist(await enterWorkingCopy(), async () => bytes);
  return { json: checklist, text: describeChecklist(checklist) };
}

import { type SendOptions, sendItems, sendTask } from "../app/send.ts";
import { misuse } from "../domain/refusal.ts";
import type { Outcome } from "./output.ts";
import { itemsOutcome } from "./views/hand-off.ts";

export async function run(typed: string[], options: SendOptions): Promise<Outcome> {
  const { task, confirm } = options;
  if (task !== undefined && typed.length > 0)
    throw misuse("send", "Give items or --task, not both. Put the task's text in quotes.");
  if (task === undefined && confirm !== undefined) throw misuse("send", "--confirm goes with --task.");
  if (task === undefined && typed.length === 0)
    throw misuse("send", "Name an item to send, or describe one with --task.");

  const sent = task === undefined ? await sendItems(typed, options) : [await sendTask(task, options)];
  return itemsOutcome(sent, typed.length);
}

import { writeStep } from "../activities/hand-off/step-files.ts";
import { refusal } from "../domain/refusal.ts";
import { cancelHandOff } from "../workers/hand-offs.ts";
import { withTemporal } from "../workers/temporal.ts";
import { follow } from "./hand-offs/follow.ts";
import { locateItem } from "./hand-offs/item.ts";
import { detailedRow } from "./hand-offs/rows.ts";
import { openRun } from "./hand-offs/start.ts";
import { note, type Outcome } from "./output.ts";
import { describeHandOff } from "./views/hand-off.ts";

export async function run(typed: string): Promise<Outcome> {
  const { checkout, item } = await locateItem(typed);
  const open = await openRun(checkout, item);
  if (!open) throw refusal("not-running", { item });
  await writeStep(open.progress.request, "cancel", { askedAt: new Date().toISOString() });
  await withTemporal(checkout, { say: note }, ({ client, place }) => cancelHandOff(client, place, item));
  const row = await detailedRow(item, await follow(checkout, item));
  return { json: row, text: describeHandOff(row) };
}

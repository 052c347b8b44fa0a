import { loadEmbargo } from "../adapters/embargo/store.ts";
import { updateWorkRecord } from "../adapters/landing/work-records.ts";
import { keepHandedBack } from "../adapters/origin/reports.ts";
import { recordEnding } from "../adapters/origin/reservations.ts";
import { requireClean } from "../adapters/scan/text.ts";
import { didYouMean } from "../adapters/trackers/ledger/items.ts";
import type { Row } from "../domain/hand-off/row.ts";
import { misuse, refusal } from "../domain/refusal.ts";
import { LONGEST_WHY } from "../domain/reservation.ts";
import { oneLine, utcSeconds } from "../domain/text.ts";
import type { LocatedItem } from "./checkout.ts";
import { findRunAtWork } from "./follow.ts";
import { readHandOff, readHandOffs, requireSighted } from "./rows/hand-offs.ts";
import { findOpenLand } from "./rows/runs.ts";
import { newestShip, requireNotShipping } from "./rows/ships.ts";
import { ui } from "./ui.ts";

/** Gives the item's work up, for every machine. Its commits stay where they are. */
export async function dropItem({ checkout, item }: LocatedItem, typedWhy: string | undefined): Promise<{ row: Row }> {
  const { root } = checkout;
  const why = oneLine(typedWhy ?? "", Infinity) || undefined;
  if (why && [...why].length > LONGEST_WHY) throw misuse("drop", `--why takes at most ${LONGEST_WHY} characters.`);
  await requireNotShipping(checkout, item);
  if (await findRunAtWork(checkout, item)) throw refusal("still-running", { item });
  if ((await findOpenLand(checkout))?.request.items.some((each) => each.item === item))
    throw refusal("still-landing", { item });

  const {
    handOffs: [handOff],
    origin,
  } = requireSighted(await readHandOffs(checkout, item));
  if (!handOff) throw refusal("no-hand-off", { item }, await didYouMean(root, item));
  const { row, remote, lost, work } = handOff;
  if (row.state === "landed") throw refusal("already-landed", { item });
  if (lost) throw refusal("workflow-lost", { item });
  if (row.state === "dropped" && !why) return { row };
  // The reason goes to origin.
  if (why) await requireClean(why, "the reason", await loadEmbargo(root, origin.base));

  if (remote?.tip) await keepHandedBack(root, item, remote.tip);
  await recordEnding(checkout, item, { is: "dropped", report: remote?.found?.id, at: utcSeconds(new Date()), why });
  await updateWorkRecord(checkout, item, () => ({ accepted: undefined }));
  const pull = work?.pull ?? (await newestShip(checkout, item))?.progress.pull;
  if (pull) ui.note(`The work was proposed in ${pull.url}. Close that, or it can still be merged.`);
  return { row: (await readHandOff(checkout, item)).row };
}

import { checkoutWithSetUp } from "../app/checkout.ts";
import { refuseAfterSyncNote } from "../app/rows/sync.ts";
import { returnList } from "../domain/away/situation.ts";
import { Exit } from "../domain/exit.ts";
import { describeReason } from "../domain/refusal.ts";
import { note, type Outcome } from "./output.ts";
import { describeReturnList } from "./views/away.ts";

const NOTHING =
  "Nothing is under way.\nNext: `abcd ready` lists the open items that are ready, and `abcd --help` every command.";

export async function run({ everywhere }: { everywhere?: true }): Promise<Outcome> {
  if (everywhere) return (await import("./everywhere.ts")).returnLists();
  const checkout = await checkoutWithSetUp().catch(refuseAfterSyncNote);
  // Loaded only now, since a newcomer's first `abcd` needs no Temporal.
  const { readSituation } = await import("../app/rows/situation.ts");
  const situation = await readSituation(checkout);
  const { unread, syncProblem } = situation;
  for (const { source, reason } of unread) note(`abcd: left out ${source}: ${describeReason(reason)}`);
  const list = returnList(situation, new Date());
  const [json, text] = [{ ...list, syncProblem: syncProblem ?? null, unread }, describeReturnList(list, syncProblem)];
  // With nothing to list, an unread source must not pass for "nothing is under way".
  return text === "" && unread.length > 0 ? { json, text, exit: Exit.refused } : { json, text: text || NOTHING };
}

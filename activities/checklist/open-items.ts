import { isOpenEntry } from "../../domain/checklist/checklist.ts";
import { describeEntries } from "../../domain/checklist/view.ts";
import { withDetail } from "../../domain/refusal.ts";
import { fenced } from "../../domain/text.ts";
import { maskText } from "../scan/text.ts";
import { readChecklist } from "./store.ts";

const MAX_CHARACTERS = 4000;

/** What is still open, as Markdown for a report; "" when nothing is. No checklist keeps a report from going out. */
export async function openItemsForReport(root: string): Promise<string> {
  const { checklist, fault } = await readChecklist(root);
  const open = checklist?.items.filter(isOpenEntry) ?? [];
  const parts = [
    fault && withDetail(fault.reason, fault.detail).message,
    fault && checklist && `Its last good copy has ${open.length > 0 ? "these open:" : "nothing open."}`,
    describeEntries(open, MAX_CHARACTERS),
  ].filter(Boolean);
  return parts.length > 0 ? fenced(await maskText(parts.join("\n"))) : "";
}

import type { Reading } from "../../activities/checklist/store.ts";
import { type Checklist, isOpenEntry } from "../../domain/checklist/checklist.ts";
import { describeEntries, describeEntry } from "../../domain/checklist/view.ts";
import { withDetail } from "../../domain/refusal.ts";
import { describeReason, type Outcome } from "../output.ts";

export function describeChecklist({ items, updated_at }: Checklist): string {
  const head = `${items.filter(isOpenEntry).length} open of ${items.length}, as of ${updated_at}.`;
  return [head, describeEntries(items)].filter(Boolean).join("\n");
}

/** Why the file is not shown, and what is shown in its place. "" for a file that is good. */
export function describeFault({ checklist, fault }: Reading): string {
  if (!fault) return "";
  const why = describeReason(withDetail(fault.reason, fault.detail));
  return checklist ? `${why}\nWhat follows is the last good copy.` : why;
}

/** The outcome of a verb that changed these items. */
export function changed(checklist: Checklist, ids: readonly string[]): Outcome {
  const wanted = ids.map((id) => id.trim().toLowerCase());
  const lines = checklist.items.filter(({ id }) => wanted.includes(id)).map(describeEntry);
  return { json: checklist, text: lines.join("\n") };
}

import type { ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { issueTracker } from "./issues/tracker.ts";
import { ledgerTracker } from "./ledger/tracker.ts";
import type { Tracker } from "./tracker.ts";

export const trackers: readonly Tracker[] = [ledgerTracker, issueTracker];

export function trackerOf(id: ItemId): Tracker {
  const tracker = trackers.find((each) => each.owns(id));
  if (!tracker) throw refusal("bad-item", { text: id });
  return tracker;
}

import type { BriefFacts } from "../../domain/brief.ts";
import type { IssueFacts } from "../../domain/drain/disposition.ts";
import type { DrainRule } from "../../domain/drain/rule.ts";
import type { ItemState } from "../../domain/hand-off/notes.ts";
import type { CommitId, ItemId } from "../../domain/ids.ts";
import type { Stray } from "../../domain/ledger/strays.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Origin } from "../git/fetch.ts";

/** An item of any tracker, as a hand-off needs it. */
export interface WorkItem {
  readonly id: ItemId;
  readonly title: string;
  readonly text: string;
  /** The record's blob on origin, or the hash of an issue's pinned text. */
  readonly record: string | undefined;
  readonly source: BriefFacts["source"];
  readonly footprint: readonly string[];
  readonly openBlockers: readonly string[];
  readonly byOutsider: boolean;
  readonly notes: readonly string[];
}

export interface ItemStanding {
  readonly id: ItemId;
  /** It was closed as something that will not be done. */
  readonly isUnwanted: boolean;
  readonly blockers: readonly string[];
}

/** The open issues that a tracker offers a drain. */
export interface Candidates {
  readonly facts: readonly IssueFacts[];
  /** Files that look like records, and are none. */
  readonly strays: readonly Stray[];
  titleOf(id: ItemId): string | undefined;
  /** Changes whenever the issue's brief would, and costs less than to read the issue. */
  versionOf(id: ItemId): string | undefined;
  /** Those of `ids` that are this tracker's, as they stood when they were listed. */
  readItems(ids: readonly ItemId[]): Promise<WorkItem[]>;
}

/** Where work items are kept. Each read refuses an item that is missing, and names the cause. */
export interface Tracker {
  readonly name: string;
  owns(id: ItemId): boolean;
  /** The item, if it is ready and a session will see what the person sees. Unattended, origin's copy will do. Its blockers may be among `below`. */
  readSendable(
    checkout: Checkout,
    origin: Origin,
    id: ItemId,
    isUnattended: boolean,
    below?: readonly ItemId[],
  ): Promise<WorkItem>;
  /** The item if it is open, ready or not: a person working by hand may take up a draft. */
  readOpen(checkout: Checkout, origin: Origin, id: ItemId, below?: readonly ItemId[]): Promise<WorkItem>;
  /** The item if it is ready, as the person has it now. It runs no `git fetch`. */
  preview(checkout: Checkout, id: ItemId): Promise<WorkItem>;
  /** Whether it is closed, and which text it has. A tracker that keeps no history gives today's for any commit. */
  readState(checkout: Checkout, commit: CommitId, id: ItemId): Promise<ItemState>;
  /** What decides whether, and in which order, work on these items lands. One that is missing is left out. */
  readStandings(checkout: Checkout, origin: Origin, ids: readonly ItemId[]): Promise<ItemStanding[]>;
  /** What the work must achieve, a line each. */
  readCriteria(checkout: Checkout, origin: Origin, id: ItemId): Promise<readonly string[]>;
  listCandidates(checkout: Checkout, origin: Origin, rule: DrainRule, only?: ItemId): Promise<Candidates>;
  /** Where outsiders can write items: the `record` that a person confirms having read. */
  pinText?(checkout: Checkout, id: ItemId): Promise<string | undefined>;
}

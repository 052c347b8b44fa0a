import type { ItemId } from "../ids.ts";

/** An issue or an intent, as a hand-off needs it. */
export interface LedgerItem {
  readonly id: ItemId;
  /** One line, at most 120 characters. */
  readonly title: string;
  readonly path: string;
  /** Only a record read from a commit has one. */
  readonly blob: string | undefined;
  readonly text: string;
  readonly finished: boolean;
  /** Faults with which a person's own `send` goes on, such as an unknown key. */
  readonly notes: readonly string[];
  /** The `blocked_by` records that are still open. */
  readonly openBlockers: readonly string[];
  /** Candidate paths, which may not exist: `found_at` without its line, or the spec's packages. */
  readonly footprint: readonly string[];
  readonly specPath: string | undefined;
  /** The acceptance bullets, or the remedy; one line each. */
  readonly criteria: readonly string[];
}

export interface Readiness {
  readonly item: LedgerItem;
  /** Every reason why the item is not ready. They name ids, paths and lines, never the record's words. */
  readonly causes: readonly string[];
}

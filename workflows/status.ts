import type { SearchAttributeUpdatePair } from "@temporalio/common";
import { defineQuery, setCurrentDetails, setHandler, upsertMemo, upsertSearchAttributes } from "@temporalio/workflow";
import type { ItemId } from "../domain/ids.ts";
import { PROGRESS_MEMO, STATUS_QUERY } from "./contract.ts";

export interface Status<Progress> {
  readonly current: Progress;
  update(change: Partial<Progress>): Progress;
}

interface Publishing<Progress> {
  /** As Markdown, for the Web UI. */
  describe(progress: Progress): string;
  /** What else a change brings with it, such as its time. */
  derive?(before: Progress, change: Partial<Progress>): Partial<Progress>;
  attributes?(progress: Progress, change: Partial<Progress>): SearchAttributeUpdatePair[];
}

/** Keeps one account of a workflow, and publishes it to the `status` query, the memo that verbs read, and the Web UI. */
export function exposeStatus<Progress>(
  first: Progress,
  { describe, derive, attributes }: Publishing<Progress>,
): Status<Progress> {
  const status = {
    current: first,
    update(change: Partial<Progress>): Progress {
      status.current = { ...status.current, ...change, ...derive?.(status.current, change) };
      upsertMemo({ [PROGRESS_MEMO]: status.current });
      const pairs = attributes?.(status.current, change) ?? [];
      if (pairs.length > 0) upsertSearchAttributes(pairs);
      setCurrentDetails(describe(status.current));
      return status.current;
    },
  };
  setHandler(defineQuery<Progress>(STATUS_QUERY), () => status.current);
  setCurrentDetails(describe(first));
  return status;
}

/** A hand-off's status, or a ship's. */
export type StatusWithNotes = Status<{ item: ItemId; notes: string[] }>;

export function addNote(status: StatusWithNotes, text: string): void {
  const { notes } = status.current;
  if (!notes.includes(text)) status.update({ notes: [...notes, text] });
}

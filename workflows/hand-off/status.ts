import { defineQuery, setCurrentDetails, setHandler, upsertMemo, upsertSearchAttributes } from "@temporalio/workflow";
import type { Progress } from "../../domain/hand-off/progress.ts";
import { detailsOf } from "../../domain/hand-off/words.ts";
import { ATTRIBUTES, firstProgress, type HandOffInput, PROGRESS_MEMO, STATUS_QUERY } from "../contract.ts";

export interface Status {
  readonly current: Progress;
  update(change: Partial<Progress>): Progress;
  note(text: string): void;
}

/** Keeps one account of the hand-off, and publishes it to the `status` query, `abcd list` and the Web UI. */
export function exposeStatus(input: HandOffInput): Status {
  let current = firstProgress(input, new Date());
  setHandler(defineQuery<Progress>(STATUS_QUERY), () => current);
  setCurrentDetails(detailsOf(current));

  function update(change: Partial<Progress>): Progress {
    const at = new Date().toISOString();
    const entered = change.state && change.state !== current.state ? [{ state: change.state, at }] : [];
    current = { ...current, ...change, timeline: [...current.timeline, ...entered], updatedAt: at };
    upsertMemo({ [PROGRESS_MEMO]: current });
    upsertSearchAttributes([
      { key: ATTRIBUTES.state, value: current.state },
      { key: ATTRIBUTES.deadline, value: current.deadline ? new Date(current.deadline) : null },
    ]);
    setCurrentDetails(detailsOf(current));
    return current;
  }

  return {
    get current() {
      return current;
    },
    update,
    note(text) {
      if (!current.notes.includes(text)) update({ notes: [...current.notes, text] });
    },
  };
}

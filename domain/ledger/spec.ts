import * as z from "zod";
import type { RecordLocation } from "./catalog.ts";
import { checkFields, checkId, Ids } from "./fields.ts";
import { packagePaths } from "./footprint.ts";
import { type Body, itemText, lineAt, listItemsIn, sections } from "./markdown.ts";
import { openQuestions } from "./questions.ts";
import { type LedgerRecord, parseRecord } from "./record.ts";

export interface Spec {
  readonly location: RecordLocation;
  readonly record: LedgerRecord;
  /** The intents that it delivers: one, or a bundle's. */
  readonly members: readonly string[];
}

const SpecFields = z.object({ intent: Ids, intents: Ids });

const UNFINISHED_MARKS = [
  { mark: /_Draft: describe what\s/, says: "the spec is still its stub" },
  { mark: /Not READY\b(?<=(?:^|[.!?]["')*_]*\s)[-+>#*_ \t]*Not READY)/m, says: "the spec says that it is not ready" },
  { mark: /(\*\*|__)Open\1?:/, says: "the spec has a point labelled Open" },
];

export function parseSpec(location: RecordLocation, text: string | undefined): Spec {
  const record = parseRecord(location.path, text);
  const { intent, intents } = checkFields(record, SpecFields);
  checkId(record, location);
  return { location, record, members: [...intent, ...intents] };
}

/** One sentence for each sign that a spec is not yet written. */
export function specGaps(body: Body): string[] {
  const marks = UNFINISHED_MARKS.flatMap(({ mark, says }) => {
    const found = mark.exec(body.prose);
    return found ? [`${body.record.path}, line ${lineAt(body, found.index)}: ${says}.`] : [];
  });
  return [...marks, ...openQuestions(body)];
}

export function specPackages(body: Body): string[] {
  return listItemsIn(sections(body, /^footprint\b/i).flat()).flatMap((item) => {
    const [, , list] = /^([*_`]*)packages(?:\1:|:\1)(.*)/is.exec(itemText(body.record.body, item)) ?? [];
    return list ? packagePaths(list) : [];
  });
}

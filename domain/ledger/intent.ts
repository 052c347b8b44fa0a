import type { Root } from "mdast";
import * as z from "zod";
import { ItemId } from "../ids.ts";
import { oneLine } from "../text.ts";
import { type Catalog, filesOf, isOpen, type RecordLocation } from "./catalog.ts";
import { checkFields, checkId, Ids } from "./fields.ts";
import { itemText, listItemsIn, parseBody, sections } from "./markdown.ts";
import { openQuestions } from "./questions.ts";
import { type LedgerRecord, parseRecord, type Readiness, titleOf } from "./record.ts";
import { type Spec, specGaps, specPackages } from "./spec.ts";

const IntentFields = z.object({
  spec_id: Ids.refine(([id = "spc-", ...more]) => id.startsWith("spc-") && more.length === 0, "must name one spec"),
  blocked_by: Ids,
  related_issues: Ids,
});

export interface Intent extends z.infer<typeof IntentFields> {
  readonly record: LedgerRecord;
}

export function parseIntent(location: RecordLocation, text: string | undefined): Intent {
  const record = parseRecord(location.path, text);
  const values = checkFields(record, IntentFields);
  checkId(record, location);
  return { ...values, record };
}

/** The spec to judge an intent by, or why it has none. */
export type SpecLookup = { readonly spec: Spec } | { readonly cause: string };

export function intentReadiness(
  file: RecordLocation & { readonly blob?: string },
  intent: Intent,
  lookup: SpecLookup,
  catalog: Catalog,
): Readiness {
  const body = parseBody(intent.record);
  const specBody = "spec" in lookup ? parseBody(lookup.spec.record) : undefined;
  const criteria = criteriaIn(intent.record.body, body.root);
  const openBlockers = intent.blocked_by.filter((id) => isOpen(catalog, id));
  const unknownBlockers = intent.blocked_by.filter((id) => filesOf(catalog, id).length === 0);
  const held = intent.record.fields.get("held");
  const causes = [
    file.state !== "planned" && `Its record is in ${file.state}/, not planned/.`,
    criteria.length === 0 && `${file.path} has no bullet under an \`Acceptance Criteria\` heading.`,
    "cause" in lookup && lookup.cause,
    ...(specBody ? specGaps(specBody) : []),
    ...openQuestions(body),
    held && isSet(held.value) && `${file.path}, line ${held.line}: \`held\` is set.`,
    ...openBlockers.map((id) => `It is blocked by ${id}, which is unfinished.`),
    ...unknownBlockers.map((id) => `It is blocked by ${id}, which has no record.`),
  ].filter((cause) => typeof cause === "string");
  return {
    item: {
      id: ItemId.parse(file.id),
      title: titleOf(file, intent.record.text),
      path: file.path,
      blob: file.blob,
      text: intent.record.text,
      finished: file.finished,
      notes: [],
      openBlockers,
      footprint: specBody ? specPackages(specBody) : [],
      specPath: specBody?.record.path,
      criteria,
    },
    causes: file.finished ? [`It is finished: its record is in ${file.state}/.`] : causes,
  };
}

/** The bullets under an `Acceptance Criteria` heading, one line each. */
export function criteriaIn(markdown: string, root: Root): string[] {
  const bullets = listItemsIn(sections({ root }, /^(?:[\d.]+ )?acceptance criteria\b/i).flat());
  return bullets.map((bullet) => oneLine(itemText(markdown, bullet), Infinity));
}

function isSet(value: unknown): boolean {
  return typeof value === "string" ? !/^\s*(?:false)?\s*$/i.test(value) : value !== null;
}

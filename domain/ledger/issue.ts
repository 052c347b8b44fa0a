import * as z from "zod";
import { ItemId } from "../ids.ts";
import { oneLine } from "../text.ts";
import { type Catalog, filesOf, isOpen, type RecordLocation } from "./catalog.ts";
import { checkFields, checkId, Ids, oneOf, Text } from "./fields.ts";
import { candidatePaths } from "./footprint.ts";
import { type LedgerRecord, parseRecord, type Readiness, titleOf } from "./record.ts";
import { CATEGORIES, IMPACTS, SEVERITIES, SOURCES } from "./vocabulary.ts";
import { keyName, recordUnreadable } from "./yaml-fields.ts";

const Filled = z.string("must be text").trim().min(1, "must not be blank");

const IssueSchema = z.object({
  schema_version: oneOf(["1"]),
  slug: Filled,
  severity: oneOf(SEVERITIES),
  category: oneOf(CATEGORIES),
  source: oneOf(SOURCES),
  found_during: Filled,
  found_at: Text,
  remedy: Text,
  suggested_fix: Text,
  deferred_after: Text,
  impact: oneOf(IMPACTS).nullish(),
  blocked_by: Ids,
  related_intents: Ids,
});

const KNOWN_KEYS = new Set([
  ...Object.keys(IssueSchema.shape),
  ...["id", "related_issues", "related_specs", "duplicates", "refines", "details", "decision_needed"],
  ...["deferral_reason", "lapsed_at", "shipped_in", "origin", "production_mode", "finding_ref", "resolved_by"],
  ...["synthesis_clusters", "grounds", "created", "updated"],
]);

/** The key that says why an issue is in a finished state's folder, and that belongs in no other. */
const CLOSING_KEYS: Readonly<Record<string, string>> = { resolved: "resolution", wontfix: "wontfix_reason" };

export interface Issue extends z.infer<typeof IssueSchema> {
  readonly record: LedgerRecord;
  /** One sentence for each key that does not belong. It may be a misspelt hold, so it bars the drain. */
  readonly strayKeys: readonly string[];
}

export function parseIssue(location: RecordLocation, text: string | undefined): Issue {
  const record = parseRecord(location.path, text);
  const values = checkFields(record, IssueSchema);
  checkId(record, location);
  if (values.slug.toLowerCase() !== location.slug.toLowerCase())
    throw recordUnreadable(location.path, record.fields.get("slug")?.line ?? 1, "`slug` must be as in the file's name");
  const strayKeys = [...record.fields]
    .filter(([key]) => !KNOWN_KEYS.has(key) && key !== CLOSING_KEYS[location.state])
    .map(([key, { line }]) => `${location.path}, line ${line}: ${keyName(key)} is unknown in ${location.state}/.`);
  return Object.assign(values, { remedy: values.remedy || values.suggested_fix, record, strayKeys });
}

const PLACEHOLDER =
  /^(?:|to ?do|fix ?me|wip|x+|n ?a|not applicable|no|nil|null|nothing|none(?: yet| filed automatically)?|no (?:idea|remedy|response)(?: yet)?|unknown|unclear|unsure|not (?:sure|known)(?: yet)?|pending|later|placeholder)$/;
/** These put the remedy off whatever follows them, where "TODO: rename it" gives one. */
const POSTPONEMENT = /^(?:t ?b ?[acd]|to be (?:decided|determined|defined|confirmed))\b/;
const TEMPLATE_PROMPT = /^<[^<>]*>$/;

/** Whether a remedy says anything. People, forms and programs fill a required field with a placeholder. */
export function isRemedy(remedy: string): boolean {
  const words = remedy
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, " ")
    .trim();
  return !PLACEHOLDER.test(words) && !POSTPONEMENT.test(words) && !TEMPLATE_PROMPT.test(remedy.trim());
}

export function issueReadiness(
  file: RecordLocation & { readonly blob?: string },
  issue: Issue,
  catalog: Catalog,
): Readiness {
  const unknownBlockers = issue.blocked_by.filter((id) => filesOf(catalog, id).length === 0);
  return {
    item: {
      id: ItemId.parse(file.id),
      title: titleOf(file, issue.record.text),
      path: file.path,
      blob: file.blob,
      text: issue.record.text,
      finished: file.finished,
      notes: [...issue.strayKeys, ...unknownBlockers.map((id) => `\`blocked_by\` names ${id}, which has no record.`)],
      openBlockers: issue.blocked_by.filter((id) => isOpen(catalog, id)),
      footprint: candidatePaths([issue.found_at]),
      specPath: undefined,
      criteria: isRemedy(issue.remedy) ? [oneLine(issue.remedy, Infinity)] : [],
    },
    causes: file.finished ? [`It is finished: its record is in ${file.state}/.`] : [],
  };
}

import { ItemId } from "../ids.ts";
import { type Catalog, idKey, isOpen, type RecordLocation, refuseDuplicate } from "../ledger/catalog.ts";
import type { Intent } from "../ledger/intent.ts";
import { type Issue, parseIssue } from "../ledger/issue.ts";
import { orFault } from "../ledger/record.ts";
import { Refusal } from "../refusal.ts";
import type { IssueFacts, IssueFields } from "./disposition.ts";

/** What an open record says by itself, or why the drain cannot trust it. It keeps nothing else of the parsed record. */
type OpenRecord = (IssueFields & { readonly intentsToConsult: readonly string[] }) | Exclude<IssueFacts, IssueFields>;

/** What an issue's facts depend on, besides its own record. */
export interface RecordContext {
  /** By id, the intents that `intentsToConsult` named, where they have a record. */
  readonly intents: ReadonlyMap<string, Intent | Refusal>;
  readonly anchor: string | undefined;
}

export function readOpenRecord(catalog: Catalog, place: RecordLocation, text: string | undefined): OpenRecord {
  const id = ItemId.parse(place.id);
  const issue = orFault(() => {
    refuseDuplicate(catalog, id);
    return parseIssue(place, text);
  });
  if (issue instanceof Refusal) return { id, unreadable: issue.message };
  if (issue.strayKeys.length > 0) return { id, unreadable: issue.strayKeys.join(" ") };
  const isFinding = isConsistencyFinding(issue);
  return {
    id,
    category: issue.category,
    severity: issue.severity,
    remedy: issue.remedy,
    openBlockers: issue.blocked_by.filter((blocker) => isOpen(catalog, blocker)),
    promotedTo: isFinding ? [] : issue.related_intents,
    decisionNeeded: issue.record.fields.has("decision_needed"),
    deferral: issue.deferred_after ? { after: issue.deferred_after, anchor: undefined } : undefined,
    intentsToConsult: isFinding ? issue.related_intents : [],
  };
}

/** A consistency finding names the intents that it is about, which is no promotion unless one names it back. */
function isConsistencyFinding({ category, source, found_during }: Issue): boolean {
  const isFiledByTheCheck = found_during.startsWith("abcd intent consistency, finding ");
  return category === "inconsistency" && source === "agent-finding" && isFiledByTheCheck;
}

export function factsOf(reading: OpenRecord, { intents, anchor }: RecordContext): IssueFacts {
  if ("unreadable" in reading || (reading.intentsToConsult.length === 0 && !reading.deferral)) return reading;
  const { id, intentsToConsult, deferral } = reading;
  const promotedTo = [...reading.promotedTo];
  for (const name of intentsToConsult) {
    const intent = intents.get(name);
    if (intent instanceof Refusal)
      return { id, unreadable: `One of its intents may have taken it over. ${intent.message}` };
    if (intent?.related_issues.includes(idKey(id))) promotedTo.push(name);
  }
  return { ...reading, promotedTo, deferral: deferral && { ...deferral, anchor } };
}

import { ItemId } from "../ids.ts";
import { type Catalog, idKey, isOpen, type Place, refuseDuplicate } from "../ledger/catalog.ts";
import type { Intent } from "../ledger/intent.ts";
import { type Issue, parseIssue } from "../ledger/issue.ts";
import { orFault } from "../ledger/record.ts";
import { Refusal } from "../refusal.ts";
import type { IssueFacts } from "./disposition.ts";

/** An open record, or why the drain cannot trust it. */
export type Reading = { readonly id: ItemId } & ({ readonly issue: Issue } | { readonly unreadable: string });

/** What an issue's facts depend on, besides its own record. */
export interface Surroundings {
  readonly catalog: Catalog;
  /** By id, the intents that `intentsToConsult` named, where they have a record. */
  readonly intents: ReadonlyMap<string, Intent | Refusal>;
  readonly anchor: string | undefined;
}

export function readOpenIssue(catalog: Catalog, place: Place, text: string | undefined): Reading {
  const id = ItemId.parse(place.id);
  const issue = orFault(() => {
    refuseDuplicate(catalog, id);
    return parseIssue(place, text);
  });
  if (issue instanceof Refusal) return { id, unreadable: issue.message };
  return issue.strayKeys.length > 0 ? { id, unreadable: issue.strayKeys.join(" ") } : { id, issue };
}

/** A consistency finding names the intents that it is about, which is no promotion unless one names it back. */
function isConsistencyFinding({ category, source, found_during }: Issue): boolean {
  const isFiledByTheCheck = found_during.startsWith("abcd intent consistency, finding ");
  return category === "inconsistency" && source === "agent-finding" && isFiledByTheCheck;
}

export function intentsToConsult(issue: Issue): readonly string[] {
  return isConsistencyFinding(issue) ? issue.related_intents : [];
}

export function factsOf(reading: Reading, { catalog, intents, anchor }: Surroundings): IssueFacts {
  if ("unreadable" in reading) return reading;
  const { id, issue } = reading;
  const consulted = intentsToConsult(issue).map((intent) => intents.get(intent));
  const fault = consulted.find((intent) => intent instanceof Refusal);
  if (fault) return { id, unreadable: `One of its intents may have taken it over. ${fault.message}` };
  const namesItBack = (_: string, index: number): boolean => {
    const intent = consulted[index];
    return !(intent instanceof Refusal) && intent?.related_issues.includes(idKey(id)) === true;
  };
  return {
    id,
    category: issue.category,
    severity: issue.severity,
    remedy: issue.remedy,
    openBlockers: issue.blocked_by.filter((blocker) => isOpen(catalog, blocker)),
    promotedTo: isConsistencyFinding(issue) ? issue.related_intents.filter(namesItBack) : issue.related_intents,
    decisionNeeded: issue.record.fields.has("decision_needed"),
    deferral: issue.deferred_after ? { after: issue.deferred_after, anchor } : undefined,
  };
}

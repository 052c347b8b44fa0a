import { ItemId } from "../ids.ts";
import { type Catalog, idKey, isOpen, type RecordLocation, refuseDuplicate } from "../ledger/catalog.ts";
import type { Intent } from "../ledger/intent.ts";
import { type Issue, parseIssue } from "../ledger/issue.ts";
import { orFault, titleOf } from "../ledger/record.ts";
import { Refusal } from "../refusal.ts";
import type { IssueFacts, IssueFields } from "./disposition.ts";

/** What an open record says by itself, or why the drain cannot trust it. It keeps nothing else of the parsed record. */
export type OpenRecord =
  (IssueFields & { readonly intentsToConsult?: readonly string[] }) | Exclude<IssueFacts, IssueFields>;

/** What an issue's facts depend on, besides its own record. */
export interface RecordContext {
  /** By id, the intents that `intentsToConsult` named, where they have a record. */
  readonly intents: ReadonlyMap<string, Intent | Refusal>;
  readonly anchor: string | undefined;
}

/** What a record's path and text say, as plain JSON. Whether its blockers are open depends on other records. */
export type RecordSummary = { readonly title: string } & (
  | { readonly unreadable: string }
  | (Pick<IssueFields, "category" | "severity" | "remedy" | "decisionNeeded"> & {
      readonly blockers?: readonly string[];
      readonly intents?: readonly string[];
      readonly isFinding?: boolean;
      readonly deferredAfter?: string;
    })
);

export function summariseRecord(place: RecordLocation, text: string | undefined): RecordSummary {
  const [issue, title] = [orFault(() => parseIssue(place, text)), titleOf(place, text ?? "")];
  if (issue instanceof Refusal) return { title, unreadable: issue.message };
  if (issue.strayKeys.length > 0) return { title, unreadable: issue.strayKeys.join(" ") };
  return {
    title,
    category: issue.category,
    severity: issue.severity,
    remedy: issue.remedy,
    decisionNeeded: issue.record.fields.has("decision_needed") || undefined,
    blockers: ifAny(issue.blocked_by),
    intents: ifAny(issue.related_intents),
    isFinding: isConsistencyFinding(issue) || undefined,
    deferredAfter: issue.deferred_after || undefined,
  };
}

export function readOpenRecord(catalog: Catalog, place: RecordLocation, summary: RecordSummary): OpenRecord {
  const id = ItemId.parse(place.id);
  const duplicate = orFault(() => refuseDuplicate(catalog, id));
  if (duplicate) return { id, unreadable: duplicate.message };
  if ("unreadable" in summary) return { id, unreadable: summary.unreadable };
  const { category, severity, remedy, decisionNeeded, blockers, intents, isFinding, deferredAfter } = summary;
  return {
    id,
    category,
    severity,
    remedy,
    openBlockers: ifAny(blockers?.filter((blocker) => isOpen(catalog, blocker))),
    promotedTo: isFinding ? undefined : intents,
    decisionNeeded,
    deferral: deferredAfter ? { after: deferredAfter, anchor: undefined } : undefined,
    intentsToConsult: isFinding ? intents : undefined,
  };
}

function ifAny(ids: readonly string[] | undefined): readonly string[] | undefined {
  return ids?.length ? ids : undefined;
}

/** A consistency finding names the intents that it is about, which is no promotion unless one names it back. */
function isConsistencyFinding({ category, source, found_during }: Issue): boolean {
  const isFiledByTheCheck = found_during.startsWith("abcd intent consistency, finding ");
  return category === "inconsistency" && source === "agent-finding" && isFiledByTheCheck;
}

export function factsOf(reading: OpenRecord, { intents, anchor }: RecordContext): IssueFacts {
  if ("unreadable" in reading || !(reading.intentsToConsult || reading.deferral)) return reading;
  const { id, intentsToConsult = [], deferral } = reading;
  const promotedTo = [...(reading.promotedTo ?? [])];
  for (const name of intentsToConsult) {
    const intent = intents.get(name);
    if (intent instanceof Refusal)
      return { id, unreadable: `One of its intents may have taken it over. ${intent.message}` };
    if (intent?.related_issues.includes(idKey(id))) promotedTo.push(name);
  }
  return { ...reading, promotedTo, deferral: deferral && { ...deferral, anchor } };
}

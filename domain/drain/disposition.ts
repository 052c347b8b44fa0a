import gt from "semver/functions/gt.js";
import rsort from "semver/functions/rsort.js";
import valid from "semver/functions/valid.js";
import type { ItemId } from "../ids.ts";
import { idKey, oldestFirst } from "../ledger/catalog.ts";
import { isRemedy } from "../ledger/issue.ts";
import { type Category, SEVERITIES, type Severity } from "../ledger/vocabulary.ts";
import { DRAINABLE_CATEGORIES, type DrainRule } from "./rule.ts";

/** An open issue's fields, wherever it is kept. Those that few issues have are left out of the rest, since a backlog can be large. */
export interface IssueFields {
  readonly id: ItemId;
  /** A ledger record always has a category and a severity; an issue on a forge may lack the label. */
  readonly category: Category | undefined;
  readonly severity: Severity | undefined;
  /** Blank when there is none. */
  readonly remedy: string;
  readonly openBlockers?: readonly string[];
  /** The intents that have taken the issue over. */
  readonly promotedTo?: readonly string[];
  readonly decisionNeeded?: boolean;
  readonly deferral?: Deferral;
}

export type IssueFacts = IssueFields | { readonly id: ItemId; readonly unreadable: string };

export interface Disposition {
  readonly id: ItemId;
  readonly outcome: "unreadable" | "skipped" | "handback" | "ineligible" | "eligible";
  readonly rule: "unreadable" | (typeof ROWS)[number]["rule"] | "fields" | "stacked";
  /** It names ids and keys, and never repeats the issue's words. */
  readonly reason: string;
  /** For `stacked`: the issues that must pass first. */
  readonly after?: ItemId[];
}

/** Gives the reason when it applies. */
type Test = (issue: IssueFields, rule: DrainRule) => string | false | undefined;

function row<const Rule extends string>(
  outcome: "skipped" | "handback" | "ineligible",
  rule: Rule,
  test: Test,
): { outcome: typeof outcome; rule: Rule; test: Test } {
  return { outcome, rule, test };
}

/** The first row that applies decides. */
const ROWS = [
  row("skipped", "blocked", ({ openBlockers = [] }) => {
    return openBlockers.length > 0 && `It is blocked by ${openBlockers.join(", ")}: finish that first.`;
  }),
  row("handback", "promoted", ({ promotedTo = [] }) => {
    return promotedTo.length > 0 && `It was promoted to ${promotedTo.join(", ")}: send that instead.`;
  }),
  row("handback", "security", ({ category }, { categories }) => {
    return category === "security" && !categories.includes(category) && "The rule leaves security issues to a person.";
  }),
  row("handback", "category", ({ category }, { categories }) => outside("category", category, categories)),
  row("handback", "severity", ({ severity }, { severities }) => outside("severity", severity, severities)),
  row("handback", "decision-needed", ({ decisionNeeded }) => {
    return decisionNeeded && "It has `decision_needed`: make the decision, then remove that key.";
  }),
  row("handback", "waits-on-ruling", ({ remedy }) => {
    const waits = /^waits\s+on(?:$|[:\s])/i.test(remedy.trim());
    return waits && "Its remedy waits on a ruling: make the ruling, then write the remedy that follows from it.";
  }),
  row("handback", "deferred", ({ deferral }) => deferral && standingDeferral(deferral)),
  row("ineligible", "remedy", (issue) => !isRemedy(issue.remedy) && lacking(issue)),
  row("ineligible", "missing-field", (issue) => !(issue.category && issue.severity) && lacking(issue)),
];

function outside(field: string, value: string | undefined, taken: readonly string[]): string | false {
  if (value === undefined || taken.includes(value)) return false;
  return `Its ${field} is ${value}, and the rule takes only ${taken.join(", ")}. Send it yourself if you want it done.`;
}

function lacking({ category, severity, remedy }: IssueFields): string {
  const missing = [!category && "category", !severity && "severity", !isRemedy(remedy) && "remedy"].filter(Boolean);
  return `It has no ${missing.join(" and no ")}: add ${missing.length === 1 ? "one" : "them"}.`;
}

export function classifyIssue(facts: IssueFacts, drainRule: DrainRule): Disposition {
  const { id } = facts;
  if ("unreadable" in facts) return { id, outcome: "unreadable", rule: "unreadable", reason: facts.unreadable };
  for (const { outcome, rule, test } of ROWS) {
    const reason = test(facts, drainRule);
    if (reason) return { id, outcome, rule, reason };
  }
  const reason = `Its category (${facts.category}) and severity (${facts.severity}) are in the rule, and it has a remedy.`;
  return { id, outcome: "eligible", rule: "fields", reason };
}

const CATEGORY_ORDER: readonly (Category | undefined)[] = [...DRAINABLE_CATEGORIES, "security"];
const SEVERITY_ORDER: readonly (Severity | undefined)[] = SEVERITIES;

/** One disposition an issue: the eligible ones in the order to take them, then the rest, oldest first. */
export function classifyIssues(issues: readonly IssueFacts[], rule: DrainRule): Disposition[] {
  const eligible: { disposition: Disposition; rank: number }[] = [];
  const rest: Disposition[] = [];
  for (const facts of issues.toSorted(oldestFirst)) {
    const disposition = classifyIssue(facts, rule);
    if (disposition.outcome === "eligible" && "category" in facts) {
      const rank = CATEGORY_ORDER.indexOf(facts.category) * SEVERITIES.length + SEVERITY_ORDER.indexOf(facts.severity);
      eligible.push({ disposition, rank });
    } else rest.push(disposition);
  }
  return [...eligible.sort((a, b) => a.rank - b.rank).map(({ disposition }) => disposition), ...rest];
}

/** With `--stack`: an issue that only its blockers hold back is eligible after them, if each is, or is among `passed`. */
export function withChains(
  dispositions: readonly Disposition[],
  issues: readonly IssueFacts[],
  rule: DrainRule,
  passed: readonly ItemId[],
): Disposition[] {
  const eligible = dispositions.filter(({ outcome }) => outcome === "eligible");
  const taken = new Map([...passed, ...eligible.map(({ id }) => id)].map((id) => [idKey(id), id]));
  const free = (issue: IssueFields): boolean =>
    classifyIssue({ ...issue, openBlockers: [] }, rule).outcome === "eligible";
  const blocked = issues.toSorted(oldestFirst).flatMap((issue) => ("remedy" in issue && free(issue) ? [issue] : []));
  for (let count = -1; count < eligible.length; ) {
    count = eligible.length;
    for (const { id, openBlockers = [] } of blocked.filter((issue) => !taken.has(idKey(issue.id)))) {
      const after = openBlockers.flatMap((blocker) => taken.get(idKey(blocker)) ?? []);
      if (after.length < openBlockers.length) continue;
      const reason = `It is sent on top of ${after.join(", ")}, once that has passed.`;
      eligible.push({ id, outcome: "eligible", rule: "stacked", reason, after });
      taken.set(idKey(id), id);
    }
  }
  const ids = new Set(eligible.map(({ id }) => id));
  return [...eligible, ...dispositions.filter(({ id }) => !ids.has(id))];
}

/** An issue's `deferred_after`, beside the repository's newest release. */
interface Deferral {
  readonly after: string;
  readonly anchor: string | undefined;
}

function isReleaseTag(tag: string): boolean {
  return /^v\d+\.\d+\.\d+$/.test(tag) && valid(tag) !== null;
}

export function anchorOf(tags: readonly string[]): string | undefined {
  return rsort(tags.filter(isReleaseTag))[0];
}

/** Why a deferral still holds; undefined once a later release has come. */
function standingDeferral({ after, anchor }: Deferral): string | undefined {
  if (!isReleaseTag(after)) return "Its `deferred_after` is no release tag such as v1.2.3: mend it, or remove it.";
  if (anchor && gt(anchor, after)) return undefined;
  const newest = anchor ? `the newest is ${anchor}` : "origin has no release tag";
  return `It is deferred until a release after ${after}, and ${newest}. Remove \`deferred_after\` to take it sooner.`;
}

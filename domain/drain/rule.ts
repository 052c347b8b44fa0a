import * as z from "zod";
import { DEVELOPMENT_FOLDER } from "../ledger/catalog.ts";
import { recordNumber, recordText } from "../ledger/compose.ts";
import { checkFields, listOf, oneOf } from "../ledger/fields.ts";
import { type LedgerRecord, orFault, parseRecord } from "../ledger/record.ts";
import { type Category, SEVERITIES, type Severity } from "../ledger/vocabulary.ts";
import { keyName, recordUnreadable } from "../ledger/yaml-fields.ts";
import { Refusal, refusal } from "../refusal.ts";

export const DECISIONS_FOLDER = `${DEVELOPMENT_FOLDER}/decisions/adrs`;

/** The widest set that a rule may list, in the order in which the drain takes them. */
export const DRAINABLE_CATEGORIES = ["tech-debt", "documentation", "inconsistency", "drift", "bug", "ux"] as const;
const BASELINE_SEVERITIES: readonly Severity[] = ["nitpick", "minor"];

export interface DrainRule {
  /** The decision record that states it. */
  readonly path: string;
  /** Holds security when the rule says `take`. */
  readonly categories: readonly Category[];
  readonly severities: readonly Severity[];
  /** Where it takes more than the baseline: `severity major`, `severity critical`, `security`. */
  readonly loosened: string[];
  /** The forge's issues with this label drain too, on any forge. */
  readonly githubLabel?: string;
}

interface DecisionFile {
  readonly path: string;
  readonly isLink: boolean;
  /** Undefined for a file that could not be read. */
  readonly text: string | undefined;
}

const isFilled = (list: readonly unknown[]): boolean => list.length > 0;
const RuleFields = z.object({
  drain_categories: listOf(oneOf(DRAINABLE_CATEGORIES)).refine(isFilled, "must not be empty"),
  drain_severities: listOf(oneOf(SEVERITIES)).refine(isFilled, "must not be empty"),
  drain_security: oneOf(["handback", "take"]),
  drain_remedy: oneOf(["required"]),
  github_drain_label: z.string("must be one label").trim().min(1, "must be one label").optional(),
});

const DRAIN_KEY = /drain[_-]/i;
const DRAIN_KEY_LINE = /(?:^|[{,])[ \t"']*\w*drain[_-][\w-]*[ \t"']*:/im;

/** The one rule that a repository's decision records state. There is no fallback: any doubt refuses. */
export function drainRuleOf(files: readonly DecisionFile[]): DrainRule {
  const link = files.find((file) => file.isLink);
  if (link) throw refusal("drain-rule-invalid", { problem: `${link.path} is a symbolic link.` });
  const rule = orFault(() => readRule(acceptedRecord(files)));
  if (rule instanceof Refusal) throw refusal("drain-rule-invalid", { problem: rule.message });
  return rule;
}

function acceptedRecord(files: readonly DecisionFile[]): LedgerRecord {
  // A record that names no drain key cannot be the rule, so its faults are not the drain's.
  const stating = files
    .filter(
      ({ path, text }) => /\/\d+(?:-[^/]*)?\.md$/i.test(path) && (text === undefined || DRAIN_KEY_LINE.test(text)),
    )
    .map(({ path, text }) => parseRecord(path, text))
    .filter(({ fields }) => [...fields.keys()].some((key) => DRAIN_KEY.test(key)));
  const accepted = stating.filter(({ fields }) => oneOf(["accepted"]).safeParse(fields.get("status")?.value).success);
  if (accepted.length > 1) {
    const paths = accepted.map(({ path }) => path).join(" and ");
    throw refusal("drain-rule-invalid", { problem: `More than one accepted record has drain keys: ${paths}.` });
  }
  if (accepted[0]) return accepted[0];
  const hint = stating.map(({ path }) => `\n${path} has drain keys, but not \`status: accepted\`.`).join("");
  throw refusal("no-drain-rule", { folder: DECISIONS_FOLDER, hint });
}

function readRule(record: LedgerRecord): DrainRule {
  for (const [key, { line }] of record.fields)
    if (DRAIN_KEY.test(key) && !(key in RuleFields.shape))
      throw recordUnreadable(
        record.path,
        line,
        `${keyName(key)} is none of ${Object.keys(RuleFields.shape).join(", ")}`,
      );
  const values = checkFields(record, RuleFields);
  const security = values.drain_security === "take" ? (["security"] as const) : [];
  const severities = SEVERITIES.filter((severity) => values.drain_severities.includes(severity));
  const beyondBaseline = severities.filter((severity) => !BASELINE_SEVERITIES.includes(severity));
  return {
    path: record.path,
    categories: [...DRAINABLE_CATEGORIES.filter((category) => values.drain_categories.includes(category)), ...security],
    severities,
    loosened: [...beyondBaseline.map((severity) => `severity ${severity}`), ...security],
    githubLabel: values.github_drain_label,
  };
}

const BASELINE_BODY = `## Context

\`abcd drain\` hands open issues to an agent with nobody watching. It must leave alone whatever a person has to decide.

## Decision

The drain takes an issue only when the issue's own fields allow it: its category and severity are listed above, it is
not about security, and it states a remedy. Every other issue is left, with a reason.

## Consequences

Removing a category or a severity narrows the rule. Adding \`major\` or \`critical\`, or setting security to \`take\`,
loosens it, and every drain then says so. No category can be added.`;

/** A decision record that states the strict baseline. `random` is a whole number below 10,000. */
export function baselineRecord(now: Date, random: number): { path: string; text: string } {
  const number = recordNumber(now, random);
  const slug = "what-the-drain-may-take";
  const frontmatter = [
    ...[`id: adr-${number}`, `slug: ${slug}`, "status: accepted", `date: ${now.toISOString().slice(0, 10)}`],
    ...["supersedes: null", "superseded_by: null"],
    `drain_categories: [${DRAINABLE_CATEGORIES.join(", ")}]`,
    `drain_severities: [${BASELINE_SEVERITIES.join(", ")}]`,
    "drain_security: handback",
    "drain_remedy: required",
  ];
  const text = recordText(frontmatter, `# ADR-${number}: What the drain may take\n\n${BASELINE_BODY}`);
  return { path: `${DECISIONS_FOLDER}/${number}-${slug}.md`, text };
}

import type { IssueItem } from "../forge/issue.ts";
import { CATEGORIES, SEVERITIES } from "../ledger/vocabulary.ts";
import type { IssueFacts } from "./disposition.ts";

const BARE_CATEGORIES = ["bug", "documentation", "security"];

/** The fields of an issue on the forge: its labels, which only people with rights can set, and a maintainer's Remedy section. */
export function factsFromLabels(
  { id, labels, remedy }: Pick<IssueItem, "id" | "labels" | "remedy">,
  openBlockers: readonly string[],
): IssueFacts {
  const names = labels.map((label) => label.trim().toLowerCase());
  const valuesOf = (field: string): string[] =>
    names.flatMap((name) => new RegExp(`^${field}\\s*:\\s*(.*)$`).exec(name)?.[1] ?? []);
  const categories = [...new Set([...valuesOf("category"), ...names.filter((name) => BARE_CATEGORIES.includes(name))])];
  const severities = [...new Set(valuesOf("severity"))];
  const category = CATEGORIES.find((known) => known === (categories.includes("security") ? "security" : categories[0]));
  const severity = SEVERITIES.find((known) => known === severities[0]);
  const problem =
    (category !== "security" && problemWith("category", categories, CATEGORIES)) ||
    problemWith("severity", severities, SEVERITIES);
  if (problem) return { id, unreadable: problem };
  return { id, category, severity, remedy: remedy ?? "", openBlockers };
}

function problemWith(field: string, values: readonly string[], known: readonly string[]): string | false {
  if (values.length > 1) return `Its labels give more than one ${field}: keep one.`;
  return values.some((value) => !known.includes(value)) && `Its ${field} label is none of ${known.join(", ")}.`;
}

import { oneLine } from "../text.ts";
import { INTENTS_FOLDER, ISSUES_FOLDER } from "./catalog.ts";
import { asTitle } from "./record.ts";
import type { Category, Severity, Source } from "./vocabulary.ts";

const MAX_SLUG_CHARACTERS = 60;

export interface Capture {
  readonly text: string;
  readonly severity: Severity;
  readonly category: Category;
  readonly source: Source;
  readonly foundDuring: string;
  readonly foundAt?: string;
  readonly remedy?: string;
  readonly blockedBy: readonly string[];
}

export interface NewRecord {
  readonly id: string;
  readonly path: string;
  readonly text: string;
}

/** UTC `yymmddHHMMSS`, then `random`, a whole number below 10,000, as four digits. */
export function recordNumber(now: Date, random: number): string {
  return now.toISOString().replace(/\D/g, "").slice(2, 14) + String(random).padStart(4, "0");
}

/** A string as the Go program reads one: on one line, with only the backslash and the quote escaped. */
export function quoteYaml(text: string): string {
  return `"${oneLine(text, Infinity).replace(/["\\]/g, "\\$&")}"`;
}

export function recordText(frontmatter: readonly string[], body: string): string {
  return ["---", ...frontmatter, "---", "", body, ""].join("\n");
}

function slugOf(text: string): string {
  const letters = asTitle(text).normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const slug = letters.match(/[a-z0-9]+/g)?.join("-") ?? "untitled";
  return slug.length <= MAX_SLUG_CHARACTERS ? slug : slug.slice(0, MAX_SLUG_CHARACTERS + 1).replace(/-[^-]*$|.$/, "");
}

function blockerLines({ blockedBy }: Capture): string[] {
  return blockedBy.length > 0 ? [`blocked_by: [${blockedBy.join(", ")}]`] : [];
}

export function newIssue(number: string, capture: Capture): NewRecord {
  const id = `iss-${number}`;
  const slug = slugOf(capture.text);
  const { severity, category, source, foundDuring, foundAt, remedy } = capture;
  const strings = { id, slug, severity, category, source, found_during: foundDuring, found_at: foundAt, remedy };
  const lines = Object.entries(strings).flatMap(([key, text]) => (text?.trim() ? [`${key}: ${quoteYaml(text)}`] : []));
  const text = recordText(["schema_version: 1", ...lines, ...blockerLines(capture)], capture.text);
  return { id, path: `${ISSUES_FOLDER}/open/${id}-${slug}.md`, text };
}

export function newIntent(number: string, capture: Capture): NewRecord {
  const id = `itd-${number}`;
  const slug = slugOf(capture.text);
  const frontmatter = [
    ...[`id: ${id}`, `slug: ${slug}`, "spec_id: null", "kind: null", "suggested_kind: null"],
    ...["reclassification_history: []", "builds_on: []", `severity: ${capture.severity}`, ...blockerLines(capture)],
  ];
  const body = [`# ${asTitle(capture.text)}`, "## Why This Matters", capture.text, "## Acceptance Criteria"];
  const text = recordText(frontmatter, [...body, "## Open Questions"].join("\n\n"));
  return { id, path: `${INTENTS_FOLDER}/drafts/${id}-${slug}.md`, text };
}

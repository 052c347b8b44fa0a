import { type Fields, readCanonicalFields } from "../frontmatter.ts";
import type { ItemId } from "../ids.ts";
import { isRefusal, type Refusal, refusal } from "../refusal.ts";
import { oneLine } from "../text.ts";
import type { RecordLocation } from "./catalog.ts";
import { readYamlFields, recordUnreadable } from "./yaml-fields.ts";

export const MAX_RECORD_BYTES = 1024 * 1024;
const MAX_TITLE_CHARACTERS = 120;

export interface LedgerRecord {
  readonly path: string;
  readonly text: string;
  readonly fields: Fields;
  /** With plain newlines, whatever the file has. */
  readonly body: string;
  /** The file's line on which the body starts. */
  readonly bodyLine: number;
}

function split(text: string): { header: string; body: string } | undefined {
  const plain = text.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
  const [whole, header] = /^((?:[ \t]*\n)*---[ \t]*\n(?:[^\n]*\n)*?)---[ \t]*(?:\n|$)/.exec(plain) ?? [];
  return whole && header ? { header, body: plain.slice(whole.length) } : undefined;
}

/** `text` is undefined for a file that a tree will not read. */
export function parseRecord(path: string, text: string | undefined): LedgerRecord {
  if (text === undefined) throw refusal("record-unreadable", { path, problem: "it is a link, or larger than 1 MiB" });
  const parts = split(text);
  if (!parts) {
    const problem = text.includes("\0") ? "the file is not UTF-8" : "no frontmatter between two `---` lines";
    throw recordUnreadable(path, 1, problem);
  }
  const fields = readCanonicalFields(parts.header) ?? readYamlFields(path, parts.header);
  return { path, text, fields, body: parts.body, bodyLine: parts.header.split("\n").length + 1 };
}

/** A fault of one record, which must not stop work on the rest. */
export function isRecordFault(error: unknown): error is Refusal {
  return isRefusal(error, "record-unreadable", "duplicate-record");
}

export function orFault<Value>(read: () => Value): Value | Refusal {
  try {
    return read();
  } catch (error) {
    if (isRecordFault(error)) return error;
    throw error;
  }
}

/** An intent's heading or an issue's first line. It needs no sound frontmatter. */
export function titleOf({ family, slug, id }: RecordLocation, text: string): string {
  const body = split(text)?.body ?? "";
  const heading = family === "itd" ? /^# .*/m.exec(body) : null;
  return asTitle(heading?.[0] ?? body) || asTitle(slug) || id;
}

export function asTitle(text: string): string {
  const [firstLine = ""] = text.trim().split("\n", 1);
  return oneLine(firstLine.replace(/^#+\s/, ""), MAX_TITLE_CHARACTERS);
}

/** An issue or an intent, as a hand-off needs it. */
export interface LedgerItem {
  readonly id: ItemId;
  /** One line, at most 120 characters. */
  readonly title: string;
  readonly path: string;
  /** Only a record read from a commit has one. */
  readonly blob: string | undefined;
  readonly text: string;
  readonly finished: boolean;
  /** Faults with which a person's own `send` goes on, such as an unknown key. */
  readonly notes: readonly string[];
  /** The `blocked_by` records that are still open. */
  readonly openBlockers: readonly string[];
  /** Candidate paths, which may not exist: `found_at` without its line, or the spec's packages. */
  readonly footprint: readonly string[];
  readonly specPath: string | undefined;
  /** The acceptance bullets, or the remedy; one line each. */
  readonly criteria: readonly string[];
}

export interface Readiness {
  readonly item: LedgerItem;
  /** Every reason why the item is not ready. They name ids, paths and lines, never the record's words. */
  readonly causes: readonly string[];
}

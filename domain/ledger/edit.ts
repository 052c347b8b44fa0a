import { refusal } from "../refusal.ts";
import type { RecordLocation } from "./catalog.ts";
import { quoteYaml } from "./compose.ts";
import type { LedgerRecord } from "./record.ts";
import type { Impact } from "./vocabulary.ts";
import { recordUnreadable } from "./yaml-fields.ts";

/** Each key's new lines, the first of which starts with the key. */
type Edits = ReadonlyMap<string, readonly string[]>;

/** The record's bytes with these keys replaced or added. All others stay, line endings and stray encodings too. */
export function withEdits(record: LedgerRecord, bytes: Buffer, edits: Edits): Buffer {
  // Latin-1 maps each byte to one character and back.
  const lines = bytes.toString("latin1").split(/(?<=\n|\r(?!\n))/);
  const ending = /[\r\n]+$/.exec(lines[0] ?? "")?.[0] ?? "\n";
  const [first] = record.fields.values();
  if (first && !/^["'\w]/.test(lines[first.line - 1] ?? ""))
    throw recordUnreadable(record.path, first.line, "each key must start its own line for abcd to add one");
  const closing = record.bodyLine - 2;
  const starts = [...record.fields.values()].map((field) => field.line - 1);
  let added = "";
  for (const [key, replacement] of edits) {
    const entry = Buffer.from(replacement.join(ending) + ending).toString("latin1");
    const line = record.fields.get(key)?.line;
    if (line === undefined) {
      added += entry;
      continue;
    }
    lines[line - 1] = entry;
    // The old value may run on to the next key. Comments and blank lines are no part of it.
    const end = starts.find((start) => start >= line) ?? closing;
    for (let at = line; at < end; at++) if (!/^(?:#|[ \t]*[\r\n])/.test(lines[at] ?? "")) lines[at] = "";
  }
  return Buffer.from(lines.toSpliced(closing, 0, added).join(""), "latin1");
}

export interface Resolution {
  readonly note?: string;
  readonly impact?: Impact;
  readonly commit?: string;
  readonly wontfix?: true;
}

/** The folder that an item moves to, and the keys that it gains. An intent has no key for a note or a commit. */
export function planResolution(file: RecordLocation, resolution: Resolution): { state: string; edits: Edits } {
  const { note, impact, commit, wontfix } = resolution;
  const isIssue = file.family === "iss";
  if (wontfix && !isIssue) throw refusal("usage", { problem: "--wontfix is for an issue.", verb: "resolve" });
  const [from, to] = isIssue ? ["open", wontfix ? "wontfix" : "resolved"] : ["planned", "shipped"];
  if (file.state !== from && file.state !== to)
    throw refusal("not-resolvable", { id: file.id, path: file.path, state: file.state, from, to });
  const edits = new Map<string, string[]>();
  if (isIssue) {
    const [key, unsaid] = wontfix ? ["wontfix_reason", "Will not be fixed"] : ["resolution", "Resolved"];
    edits.set(key, [`${key}: ${quoteYaml(note?.trim() || unsaid)}`]);
  }
  if (impact) edits.set("impact", [`impact: ${impact}`]);
  if (isIssue && commit) edits.set("resolved_by", ["resolved_by:", `  commit: ${quoteYaml(commit)}`]);
  return { state: to, edits };
}

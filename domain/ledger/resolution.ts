import { refusal } from "../refusal.ts";
import type { Place } from "./catalog.ts";
import { quoted } from "./compose.ts";
import type { Edits } from "./edit.ts";
import type { Impact } from "./vocabulary.ts";

export interface Resolution {
  readonly note?: string;
  readonly impact?: Impact;
  readonly commit?: string;
  readonly wontfix?: true;
}

/** The folder that an item moves to, and the keys that it gains. An intent has no key for a note or a commit. */
export function planResolution(file: Place, resolution: Resolution): { state: string; edits: Edits } {
  const { note, impact, commit, wontfix } = resolution;
  const isIssue = file.family === "iss";
  if (wontfix && !isIssue) throw refusal("usage", { problem: "--wontfix is for an issue.", verb: "resolve" });
  const [from, to] = isIssue ? ["open", wontfix ? "wontfix" : "resolved"] : ["planned", "shipped"];
  if (file.state !== from && file.state !== to)
    throw refusal("not-resolvable", { id: file.id, path: file.path, state: file.state, from, to });
  const edits = new Map<string, string[]>();
  if (isIssue) {
    const [key, unsaid] = wontfix ? ["wontfix_reason", "Will not be fixed"] : ["resolution", "Resolved"];
    edits.set(key, [`${key}: ${quoted(note?.trim() || unsaid)}`]);
  }
  if (impact) edits.set("impact", [`impact: ${impact}`]);
  if (isIssue && commit) edits.set("resolved_by", ["resolved_by:", `  commit: ${quoted(commit)}`]);
  return { state: to, edits };
}

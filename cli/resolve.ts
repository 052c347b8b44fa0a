import { parseRecordId } from "../domain/ids.ts";
import { DEVELOPMENT_FOLDER, ISSUES_FOLDER } from "../domain/ledger/catalog.ts";
import type { Resolution } from "../domain/ledger/edit.ts";
import { refusal } from "../domain/refusal.ts";
import { resolveRecord } from "../session/resolve.ts";
import { note, type Outcome } from "./output.ts";

interface Options extends Omit<Resolution, "note"> {
  readonly resolution?: string;
}

export async function run(typed: string, words: string | undefined, options: Options): Promise<Outcome> {
  const id = parseRecordId(typed, "`resolve`");
  if (words !== undefined && options.resolution !== undefined)
    throw refusal("usage", { problem: "Give the note once: as an argument or with --resolution.", verb: "resolve" });
  const resolution = { ...options, note: words ?? options.resolution };
  const resolved = await resolveRecord(id, resolution);
  const isIntent = id.startsWith("itd-");
  if (isIntent && (resolution.note || resolution.commit))
    note("An intent's record has no place for a note or a commit: put them in the commit message.");
  const changed = resolved.moved || resolved.closedSpecs.length > 0;
  const lines = [
    resolved.moved ? `Moved ${id} to ${resolved.path}` : `${id} is in ${resolved.state}/ already, and stays as it is.`,
    ...resolved.closedSpecs.map((path) => `Closed its spec: ${path}`),
    ...(changed ? [`Next: run \`git add :/${isIntent ? DEVELOPMENT_FOLDER : ISSUES_FOLDER}\` and commit.`] : []),
  ];
  return { json: resolved, text: lines.join("\n") };
}

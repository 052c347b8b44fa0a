import { isUtf8 } from "node:buffer";
import { existsSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { repositoryRoot } from "../activities/git/checkout.ts";
import { captureRecord } from "../activities/ledger/capture.ts";
import { decode } from "../activities/system/files.ts";
import { parseRecordId } from "../domain/ids.ts";
import type { Capture } from "../domain/ledger/compose.ts";
import { splitLocation } from "../domain/ledger/footprint.ts";
import { type Refusal, refusal } from "../domain/refusal.ts";
import { readInput } from "./input.ts";
import type { Outcome } from "./output.ts";

interface Options extends Omit<Capture, "text" | "blockedBy"> {
  readonly blockedBy?: string;
  readonly intent?: true;
}

export async function run(typed: string, options: Options): Promise<Outcome> {
  const root = await repositoryRoot(process.cwd());
  const kind = options.intent ? "intent" : "issue";
  const blockedBy = [...new Set(options.blockedBy?.match(/[^,\s]+/g)?.map((id) => parseRecordId(id, "--blocked-by")))];
  if (kind === "issue" && blockedBy.some((id) => !id.startsWith("iss-")))
    throw misuse("Only another issue can block an issue.");
  if (options.foundDuring.trim() === "") throw misuse("--found-during is blank.");
  const foundAt = options.foundAt && fromRoot(root, options.foundAt);
  const { id, path } = await captureRecord(root, kind, { ...options, text: await textOf(typed), foundAt, blockedBy });

  const lead = options.intent ? "Give it acceptance criteria and a spec, and move it to planned/. Then:" : "Next:";
  // `:/` is the repository's root, so the commands work from any folder.
  const added = options.intent ? ":/.abcd/development" : `:/${path}`;
  const commands = [`git add ${added}`, `git commit -m "Capture ${id}"`, "git push", `abcd send ${id}`];
  return {
    json: { id, path },
    text: [`Captured ${id} in ${path}`, "", lead, ...commands.map((command) => `  ${command}`)].join("\n"),
  };
}

function misuse(problem: string): Refusal {
  return refusal("usage", { problem, verb: "capture" });
}

async function textOf(typed: string): Promise<string> {
  const bytes = typed === "-" ? await readInput("-") : Buffer.from(typed);
  if (!isUtf8(bytes) || bytes.includes(0)) throw misuse("The text is not UTF-8.");
  // A piped test log often has colour codes.
  const text = stripVTControlCharacters(decode(bytes)).replace(/\r\n?/g, "\n").trim();
  if (text === "") throw misuse("The text is blank.");
  return text;
}

/** A record's paths start at the root, wherever they were typed. What names no file here is kept as it is. */
function fromRoot(root: string, location: string): string {
  const { path, position } = splitLocation(location);
  const segments = relative(root, resolve(path)).split(sep);
  return existsSync(path) && segments[0] && segments[0] !== ".." ? segments.join("/") + position : location;
}

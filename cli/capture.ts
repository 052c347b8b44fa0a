import { isUtf8 } from "node:buffer";
import { stripVTControlCharacters } from "node:util";
import { capture } from "../app/ledger.ts";
import { parseRecordId } from "../domain/ids.ts";
import type { Capture } from "../domain/ledger/compose.ts";
import { misuse } from "../domain/refusal.ts";
import { decode } from "../domain/text.ts";
import { readInput } from "./input.ts";
import type { Outcome } from "./output.ts";

interface Options extends Omit<Capture, "text" | "blockedBy"> {
  readonly blockedBy?: string;
  readonly intent?: true;
}

export async function run(typed: string, options: Options): Promise<Outcome> {
  const kind = options.intent ? "intent" : "issue";
  const blockedBy = [...new Set(options.blockedBy?.match(/[^,\s]+/g)?.map((id) => parseRecordId(id, "--blocked-by")))];
  if (kind === "issue" && blockedBy.some((id) => !id.startsWith("iss-")))
    throw misuse("capture", "Only another issue can block an issue.");
  if (options.foundDuring.trim() === "") throw misuse("capture", "--found-during is blank.");

  const { id, path } = await capture(kind, { ...options, text: await textOf(typed), blockedBy });

  const lead = options.intent ? "Give it acceptance criteria and a spec, and move it to planned/. Then:" : "Next:";
  // `:/` is the repository's root, so the commands work from any folder.
  const added = options.intent ? ":/.abcd/development" : `:/${path}`;
  const commands = [`git add ${added}`, `git commit -m "Capture ${id}"`, "git push", `abcd send ${id}`];
  return {
    json: { id, path },
    text: [`Captured ${id} in ${path}`, "", lead, ...commands.map((command) => `  ${command}`)].join("\n"),
  };
}

async function textOf(typed: string): Promise<string> {
  const bytes = typed === "-" ? await readInput("-") : Buffer.from(typed);
  if (!isUtf8(bytes) || bytes.includes(0)) throw misuse("capture", "The text is not UTF-8.");
  // A piped test log often has colour codes.
  const text = stripVTControlCharacters(decode(bytes)).replace(/\r\n?/g, "\n").trim();
  if (text === "") throw misuse("capture", "The text is blank.");
  return text;
}

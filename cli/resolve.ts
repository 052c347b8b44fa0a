import { repositoryRoot } from "../activities/git/checkout.ts";
import { tryGit } from "../activities/git/git.ts";
import { resolveItem } from "../activities/ledger/resolve.ts";
import { dropRoot } from "../activities/machine/drop-root.ts";
import { parseRecordId } from "../domain/ids.ts";
import { DEVELOPMENT_FOLDER, ISSUES_FOLDER } from "../domain/ledger/catalog.ts";
import type { Resolution } from "../domain/ledger/resolution.ts";
import { refusal } from "../domain/refusal.ts";
import { note, type Outcome } from "./output.ts";

interface Options extends Omit<Resolution, "note"> {
  readonly resolution?: string;
}

export async function run(typed: string, words: string | undefined, options: Options): Promise<Outcome> {
  const id = parseRecordId(typed, "`resolve`");
  if (words !== undefined && options.resolution !== undefined)
    throw refusal("usage", { problem: "Give the note once: as an argument or with --resolution.", verb: "resolve" });
  const root = await repositoryRoot(process.cwd());
  await dropRoot(root);
  const commit = options.commit === undefined ? undefined : await commitNamed(root, options.commit);
  const resolution = { ...options, note: words ?? options.resolution, commit };
  const resolved = await resolveItem(root, id, resolution);

  const isIntent = id.startsWith("itd-");
  if (isIntent && (resolution.note || commit))
    note("An intent's record has no place for a note or a commit: put them in the commit message.");
  const changed = resolved.moved || resolved.closedSpecs.length > 0;
  const lines = [
    resolved.moved ? `Moved ${id} to ${resolved.path}` : `${id} is in ${resolved.state}/ already, and stays as it is.`,
    ...resolved.closedSpecs.map((path) => `Closed its spec: ${path}`),
    ...(changed ? [`Next: run \`git add :/${isIntent ? DEVELOPMENT_FOLDER : ISSUES_FOLDER}\` and commit.`] : []),
  ];
  return { json: resolved, text: lines.join("\n") };
}

/** A hash is taken on trust, since a shallow clone may lack the commit. A name such as HEAD is looked up. */
async function commitNamed(root: string, name: string): Promise<string> {
  if (/^[0-9a-f]{7,64}$/i.test(name)) return name.toLowerCase();
  const found = await tryGit(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`]);
  if (found.exitCode !== 0) throw refusal("usage", { problem: `--commit "${name}" names no commit.`, verb: "resolve" });
  return found.stdout.trim();
}

import { tryGit } from "../adapters/git/git.ts";
import { type Resolved, resolveItem } from "../adapters/trackers/ledger/write.ts";
import type { ItemId } from "../domain/ids.ts";
import type { Resolution } from "../domain/ledger/edit.ts";
import { refusal } from "../domain/refusal.ts";
import { openWorkingCopy } from "./machine/drop-root.ts";

/** The person runs this too, so it is the same in the bundle and outside it. */
export async function resolveRecord(id: ItemId, resolution: Resolution): Promise<Resolved> {
  const root = await openWorkingCopy();
  const commit = resolution.commit === undefined ? undefined : await commitNamed(root, resolution.commit);
  return resolveItem(root, id, { ...resolution, commit });
}

/** A hash is taken on trust, since a shallow clone may lack the commit. A name such as HEAD is looked up. */
async function commitNamed(root: string, name: string): Promise<string> {
  if (/^[0-9a-f]{7,64}$/i.test(name)) return name.toLowerCase();
  const found = await tryGit(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${name}^{commit}`]);
  if (found.exitCode !== 0) throw refusal("usage", { problem: `--commit "${name}" names no commit.`, verb: "resolve" });
  return found.stdout.trim();
}

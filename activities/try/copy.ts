import { join } from "node:path";
import * as z from "zod";
import type { CommitId } from "../../domain/ids.ts";
import { CONFIG_PATH } from "../../domain/paths.ts";
import { parseTypedJson, validate } from "../../domain/settings-file.ts";
import { commitOwn, pushOwn } from "../git/bookkeeping.ts";
import { openCheckout } from "../git/checkout.ts";
import { git } from "../git/git.ts";
import { requireIdentity } from "../git/identity.ts";
import { EDITS_PATH, editableText } from "../scaffold/edits.ts";
import { jsonText, removeProjectFile, writeProjectFile } from "../scaffold/write.ts";
import type { TrialPlace } from "./trial.ts";

export const TRIAL_BRANCH = "main";

/** Makes the scratch origin from one commit of the person's, and a checkout of it. Their repository is only read. */
export async function copyRepository(theirs: string, head: CommitId, { folder, root }: TrialPlace): Promise<void> {
  const { name, email } = await requireIdentity(theirs, "author");
  const origin = join(folder, "origin.git");
  const format = await git(theirs, ["rev-parse", "--show-object-format"]);
  const options = { config: ["protocol.version=2", "protocol.file.allow=always"] };
  await git(folder, ["init", `--object-format=${format}`, root]);
  await git(root, ["fetch", "--progress", "--no-tags", "--update-shallow", "--", theirs, head], options);
  await git(root, ["checkout", "-B", TRIAL_BRANCH, head]);
  await git(root, ["clone", "--progress", "--bare", "--", root, origin], options);
  await git(root, ["remote", "add", "origin", origin]);
  await git(root, ["config", "user.name", name]);
  await git(root, ["config", "user.email", email]);
}

/** In a copy that has abcd already, makes room for the trial's own connector and, if it names some, its own gates. */
export async function clearSetUp(root: string, hasOwnGates: boolean): Promise<void> {
  await removeProjectFile(root, EDITS_PATH);
  const text = await editableText(root, CONFIG_PATH);
  if (!text) return;
  const config = validate(z.looseObject({}), parseTypedJson(text, CONFIG_PATH), CONFIG_PATH);
  const cleared = { connectors: {}, trackingIssue: undefined, ...(hasOwnGates ? { gates: [], tools: [] } : {}) };
  await writeProjectFile(root, CONFIG_PATH, jsonText({ ...config, ...cleared }));
}

/** Commits these paths on top of `head`, even where the repository ignores them, and pushes to the scratch origin. */
export async function publishSetUp(root: string, head: CommitId, paths: readonly string[]): Promise<CommitId> {
  await git(root, ["add", "--verbose", "--force", "--", ...paths]);
  const commit = await commitOwn(
    root,
    await git(root, ["write-tree"]),
    [head],
    "Set up abcd\n\nAssisted-by: abcd:dev\n",
  );
  await git(root, ["reset", commit]);
  await pushOwn(await openCheckout(root), commit, TRIAL_BRANCH);
  return commit;
}

import { repositoryRoot } from "../../activities/git/checkout.ts";
import { dropRoot } from "../../activities/machine/drop-root.ts";

/** The working copy. In a session root is dropped first, so that the files stay the session's user's. */
export async function enterWorkingCopy(): Promise<string> {
  const root = await repositoryRoot(process.cwd());
  await dropRoot(root);
  return root;
}

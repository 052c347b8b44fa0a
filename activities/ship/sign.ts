import { CommitId, type ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { replaceLanding } from "../collect/landing-branch.ts";
import { carryReceipt } from "../gates/receipts.ts";
import { readCommits } from "../git/commits.ts";
import { complaint, git, gitIfAny, tryGit } from "../git/git.ts";

/**
 * Where git is set to sign, remakes the landing branch's unpushed commits with the person's signature, and gives the
 * new head. Every tree stays as it is, so the receipt carries over.
 */
export async function signLanding(
  root: string,
  item: ItemId,
  head: CommitId,
  published: readonly CommitId[],
): Promise<CommitId> {
  if ((await gitIfAny(root, ["config", "--type=bool", "--get", "commit.gpgSign"])) !== "true") return head;
  const signed = new Map<CommitId, CommitId>();
  for (const { id, tree, parents, author, message } of await readCommits(root, [head, "--not", ...published])) {
    const date = await git(root, ["log", "-1", "--no-show-signature", "--format=%ad", "--date=raw", id, "--"]);
    const env = { GIT_AUTHOR_NAME: author.name, GIT_AUTHOR_EMAIL: author.email, GIT_AUTHOR_DATE: `@${date}` };
    const args = ["commit-tree", "-S", ...parents.flatMap((parent) => ["-p", signed.get(parent) ?? parent]), tree];
    const { exitCode, stdout, stderr } = await tryGit(root, args, { input: message, env });
    if (exitCode !== 0) throw refusal("signing-failed", { item }, complaint(stderr));
    signed.set(id, CommitId.parse(stdout.trim()));
  }
  const next = signed.get(head);
  if (!next) return head;
  await carryReceipt(root, head, next);
  await replaceLanding(root, item, head, next);
  return next;
}

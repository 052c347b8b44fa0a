import { join } from "node:path";
import { readCommits } from "../../adapters/git/commits.ts";
import { type GitOptions, git } from "../../adapters/git/git.ts";
import { changedPaths } from "../../adapters/git/history.ts";
import { actingAs } from "../../adapters/git/own-commits.ts";
import { commitTree, type TreeFile } from "../../adapters/git/tree.ts";
import { deliveredPath, type Trial, trialBranch } from "../../adapters/home/trials.ts";
import { writePrivate } from "../../adapters/system/files.ts";
import { readEdits, withoutEdits } from "../../adapters/working-copy/init-edits.ts";
import type { Commit } from "../../domain/commit.ts";
import { CommitId } from "../../domain/ids.ts";
import { ISSUES_FOLDER } from "../../domain/ledger/catalog.ts";

export interface TrialResult {
  readonly branch: string;
  readonly commit: CommitId;
  /** Files in which the agent's change and the set-up's lines could not be told apart. Both are kept. */
  readonly mixed: readonly string[];
}

const LARGEST_SETTINGS_BYTES = 1024 ** 2;

/**
 * Makes a branch of the landing commit's work on the person's own HEAD, commit by commit, with the set-up and the
 * item's record taken out. Undefined if nothing else changed. The same work always gives the same commits.
 */
export async function makeTrialBranch(trial: Trial, landing: CommitId): Promise<TrialResult | undefined> {
  const { root, head, setUp } = trial;
  const mixed = new Set<string>();
  let tip = head;
  for (const commit of await readCommits(root, [landing, "--not", setUp])) {
    const tree = await treeWithoutSetUp(trial, commit.id, mixed);
    if (tree !== (await git(root, ["rev-parse", `${tip}^{tree}`]))) tip = await recommit(root, commit, tree, tip);
  }
  if (tip === head) return undefined;
  const branch = trialBranch(trial);
  await git(root, ["branch", "--force", branch, tip]);
  await writePrivate(deliveredPath(trial), new Date().toISOString());
  return { branch, commit: tip, mixed: [...mixed] };
}

async function treeWithoutSetUp(trial: Trial, commit: CommitId, mixed: Set<string>): Promise<string> {
  const { root, folder, head, setUp, item } = trial;
  const index = { env: { GIT_INDEX_FILE: join(folder, "index") }, config: ["core.splitIndex=false"] };
  const [added, worked] = await Promise.all([changedPaths(root, head, setUp), changedPaths(root, setUp, commit)]);
  const isRecord = (path: string): boolean => path.startsWith(`${ISSUES_FOLDER}/`) && path.includes(item);
  const shared = added.filter((path) => worked.includes(path) && !isRecord(path));
  const setUpOnly = [...added.filter((path) => !shared.includes(path)), ...worked.filter(isRecord)];
  await git(root, ["read-tree", commit], index);
  await git(root, ["reset", head, "--", ...setUpOnly], index);
  for (const file of shared.length > 0 ? await commitTree(root, commit).list(...shared) : [])
    if (!(await stageWithoutEdits(root, commit, file, index))) mixed.add(file.path);
  return git(root, ["write-tree"], index);
}

/** For a file that both the set-up and the agent changed, such as .gitignore. */
async function stageWithoutEdits(root: string, commit: CommitId, file: TreeFile, index: GitOptions): Promise<boolean> {
  const edits = (await readEdits(root)).filter((entry) => "path" in entry).filter(({ path }) => path === file.path);
  const [before] = await commitTree(root, commit).read([file], LARGEST_SETTINGS_BYTES);
  if (before === undefined || edits.length === 0) return false;
  const { text = "", left } = withoutEdits(before, edits);
  const blob = await git(root, ["hash-object", "-w", "--stdin"], { input: text });
  const mode = file.kind === "executable" ? "100755" : "100644";
  await git(root, ["update-index", "--verbose", "--cacheinfo", `${mode},${blob},${file.path}`], index);
  return left.length === 0;
}

async function recommit(root: string, commit: Commit, tree: string, parent: CommitId): Promise<CommitId> {
  const { author, committedAt, message } = commit;
  const env = { ...actingAs(author), GIT_AUTHOR_DATE: committedAt, GIT_COMMITTER_DATE: committedAt };
  return CommitId.parse(await git(root, ["commit-tree", "--no-gpg-sign", "-p", parent, tree], { input: message, env }));
}

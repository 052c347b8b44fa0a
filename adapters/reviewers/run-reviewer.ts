import { appendFile, mkdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import type { CommitId } from "../../domain/ids.ts";
import type { Reviewer } from "../../domain/review/settings.ts";
import { type ParsedReview, readVerdict, reviewerInput } from "../../domain/review/verdict.ts";
import { decode } from "../../domain/text.ts";
import { fetchFromCheckout } from "../git/clone.ts";
import { git, gitEnvironment } from "../git/git.ts";
import { hasCode, removeFolder, writePrivate } from "../system/files.ts";
import { endLeftoverCommand, runLogged } from "../system/run-logged.ts";

interface ReviewFacts {
  readonly root: string;
  /** A commit of the default branch. The reviewer runs among its files, and obeys its settings. */
  readonly base: CommitId;
  readonly head: CommitId;
  /** A scratch folder in the home. Reviewers can share one. */
  readonly folder: string;
}

interface ReviewerAnswer extends ParsedReview {
  /** Why it is unverified, in abcd's own words. */
  why?: string;
  /** The path of a file with all that the reviewer printed. */
  log: string;
}

/** One reviewer's files. */
interface ReviewerFiles {
  readonly tree: string;
  readonly diff: string;
  readonly input: string;
  readonly answer: string;
  readonly log: string;
  readonly processFile: string;
}

const DIFF_MAX_KB = 400;
const ANSWER_MAX_KB = 256;
const PLAIN_DIFF = ["--no-ext-diff", "--no-textconv", "--no-color", "--find-renames"];

/**
 * Runs a reviewer on a change. The head is never checked out: its hooks, agent settings and attributes are the work
 * of the agent under review, and a reviewer runs with the person's own logins.
 */
export function runReviewer(reviewer: Reviewer, { root, base, head, folder }: ReviewFacts): Promise<ReviewerAnswer> {
  return withReviewerFiles(reviewer, folder, async (files) => {
    await fetchFromCheckout(files.tree, root, [base, head]);
    await git(files.tree, ["checkout", "--detach", base]);
    await git(files.tree, ["diff", ...PLAIN_DIFF, `--output=${files.diff}`, `${base}...${head}`]);
    const diff = await readUpTo(files.diff, DIFF_MAX_KB);
    if (diff === undefined) return unverified(files, `the diff is over ${DIFF_MAX_KB} KB`);
    return diff === "" ? unverified(files, "the diff is empty") : askReviewer(reviewer, files, diff);
  });
}

/** Runs a reviewer on a diff alone, in an empty repository. */
export function runReviewerOnDiff(reviewer: Reviewer, diff: string, folder: string): Promise<ReviewerAnswer> {
  return withReviewerFiles(reviewer, folder, (files) => askReviewer(reviewer, files, diff));
}

async function withReviewerFiles(
  { name }: Reviewer,
  folder: string,
  work: (files: ReviewerFiles) => Promise<ReviewerAnswer>,
): Promise<ReviewerAnswer> {
  const file = (suffix: string): string => join(folder, `${name}.${suffix}`);
  const files = {
    tree: file("tree"),
    diff: file("diff"),
    input: file("input"),
    answer: file("answer"),
    log: file("log"),
    processFile: file("process.json"),
  };
  await endLeftoverCommand(files.processFile);
  await removeFolder(files.tree);
  await mkdir(files.tree, { recursive: true, mode: 0o700 });
  await writePrivate(files.log, "");
  try {
    await git(files.tree, ["init"]);
    return await work(files);
  } finally {
    await removeFolder(files.tree);
  }
}

async function askReviewer(reviewer: Reviewer, files: ReviewerFiles, diff: string): Promise<ReviewerAnswer> {
  const { tree, input, answer, log, processFile } = files;
  await writePrivate(input, reviewerInput(diff));
  const setting = { clone: tree, env: gitEnvironment({ PWD: tree }), wrapper: [], processFile };
  // Only stdout is the review: agent programs repeat their prompt, and the files they read, on stderr.
  const { failure } = await runLogged(reviewer, setting, answer, { stdinFile: input, errorLog: log }).catch(
    ifUnstartable,
  );
  const text = await readUpTo(answer, ANSWER_MAX_KB);
  await appendFile(log, text ?? "");
  const reading = readVerdict(text ?? "");
  // Some tools exit 1 because they have findings.
  if (failure && reading.verdict !== "blocking") return unverified(files, `it ${failure}`);
  if (text === undefined) return unverified(files, `its answer is over ${ANSWER_MAX_KB} KB`);
  if (reading.verdict !== "unverified") return { ...reading, log };
  return unverified(files, "its answer labels no finding, and does not say that there are none");
}

function ifUnstartable(error: unknown): { failure: string } {
  if (hasCode(error, "ENOENT", "EACCES"))
    return { failure: "could not be started: its program is missing or not executable" };
  throw error;
}

async function readUpTo(file: string, kilobytes: number): Promise<string | undefined> {
  return (await stat(file)).size > kilobytes * 1024 ? undefined : decode(await readFile(file));
}

function unverified({ log }: ReviewerFiles, why: string): ReviewerAnswer {
  return { verdict: "unverified", findings: [], why, log };
}

import { appendFile, mkdir, readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import type { CommitId } from "../../domain/ids.ts";
import { reviewerInput } from "../../domain/review/instructions.ts";
import type { Reviewer } from "../../domain/review/settings.ts";
import { type Reading, readVerdict } from "../../domain/review/verdict.ts";
import { endLeftoverGate, runGate } from "../gates/run-gate.ts";
import { fetchCommits, removeFolder } from "../git/clone.ts";
import { git, gitEnvironment } from "../git/git.ts";
import { decode, hasCode, writePrivate } from "../system/files.ts";

export interface ReviewFacts {
  readonly root: string;
  /** A commit of the default branch. The reviewer runs among its files, and obeys its settings. */
  readonly base: CommitId;
  readonly head: CommitId;
  /** A scratch folder in the home. Reviewers can share one. */
  readonly folder: string;
}

export interface Review extends Reading {
  /** Why it is unverified, in abcd's own words. */
  why?: string;
  /** The path of a file with all that the reviewer printed. */
  log: string;
}

/** One reviewer's files. */
interface Desk {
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
export function runReviewer(reviewer: Reviewer, { root, base, head, folder }: ReviewFacts): Promise<Review> {
  return atDesk(reviewer, folder, async (desk) => {
    await fetchCommits(desk.tree, root, [base, head]);
    await git(desk.tree, ["checkout", "--detach", base]);
    await git(desk.tree, ["diff", ...PLAIN_DIFF, `--output=${desk.diff}`, `${base}...${head}`]);
    const diff = await readUpTo(desk.diff, DIFF_MAX_KB);
    if (diff === undefined) return unverified(desk, `the diff is over ${DIFF_MAX_KB} KB`);
    return diff === "" ? unverified(desk, "the diff is empty") : ask(reviewer, desk, diff);
  });
}

/** Runs a reviewer on a diff alone, in an empty repository. */
export function runReviewerOnDiff(reviewer: Reviewer, diff: string, folder: string): Promise<Review> {
  return atDesk(reviewer, folder, (desk) => ask(reviewer, desk, diff));
}

async function atDesk({ name }: Reviewer, folder: string, work: (desk: Desk) => Promise<Review>): Promise<Review> {
  const file = (suffix: string): string => join(folder, `${name}.${suffix}`);
  const desk = {
    tree: file("tree"),
    diff: file("diff"),
    input: file("input"),
    answer: file("answer"),
    log: file("log"),
    processFile: file("process.json"),
  };
  await endLeftoverGate(desk.processFile);
  await removeFolder(desk.tree);
  await mkdir(desk.tree, { recursive: true, mode: 0o700 });
  await writePrivate(desk.log, "");
  try {
    await git(desk.tree, ["init"]);
    return await work(desk);
  } finally {
    await removeFolder(desk.tree);
  }
}

async function ask(reviewer: Reviewer, desk: Desk, diff: string): Promise<Review> {
  const { tree, input, answer, log, processFile } = desk;
  await writePrivate(input, reviewerInput(diff));
  const place = { clone: tree, env: gitEnvironment({ PWD: tree }), wrapper: [], processFile };
  // Only stdout is the review: agent programs repeat their prompt, and the files they read, on stderr.
  const { failure } = await runGate(reviewer, place, answer, { stdinFile: input, errorLog: log }).catch(ifUnstartable);
  const text = await readUpTo(answer, ANSWER_MAX_KB);
  await appendFile(log, text ?? "");
  const reading = readVerdict(text ?? "");
  // Some tools exit 1 because they have findings.
  if (failure && reading.verdict !== "blocking") return unverified(desk, `it ${failure}`);
  if (text === undefined) return unverified(desk, `its answer is over ${ANSWER_MAX_KB} KB`);
  if (reading.verdict !== "unverified") return { ...reading, log };
  return unverified(desk, "its answer labels no finding, and does not say that there are none");
}

function ifUnstartable(error: unknown): { failure: string } {
  if (hasCode(error, "ENOENT", "EACCES"))
    return { failure: "could not be started: its program is missing or not executable" };
  throw error;
}

async function readUpTo(file: string, kilobytes: number): Promise<string | undefined> {
  return (await stat(file)).size > kilobytes * 1024 ? undefined : decode(await readFile(file));
}

function unverified({ log }: Desk, why: string): Review {
  return { verdict: "unverified", findings: [], why, log };
}

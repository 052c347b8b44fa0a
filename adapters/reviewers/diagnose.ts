import { basename, isAbsolute } from "node:path";
import type { Config } from "../../domain/config.ts";
import type { Diagnosis } from "../../domain/diagnosis.ts";
import { CONFIG_PATH } from "../../domain/paths.ts";
import type { Reviewer } from "../../domain/review/settings.ts";
import { oneLine } from "../../domain/text.ts";
import { homePath } from "../home/home.ts";
import { reviewerPrograms } from "../hosts/registry.ts";
import { askProgram, findProgram } from "../system/processes.ts";
import { environment } from "../system/scope.ts";
import { runReviewerOnDiff } from "./run-reviewer.ts";

const TIMEOUT_MS = 15_000;
const LONGEST_VERSION = 80;
/** A command line's program, after any variables that it sets. */
const FIRST_WORD = /^(?:\w+=\S*\s+)*([\w./+-]+)(?:\s|$)/;
const SAMPLE_DIFF = "--- a/README.md\n+++ b/README.md\n@@ -1 +1 @@\n-A smal project.\n+A small project.\n";

/** A row for each local reviewer. It spends nothing, unless `live` has each of them review a one-line change. */
export async function diagnoseReviewers(config: Config, live: boolean): Promise<Diagnosis[]> {
  return Promise.all(config.review.reviewers.map((reviewer) => diagnoseReviewer(reviewer, live)));
}

async function diagnoseReviewer(reviewer: Reviewer, live: boolean): Promise<Diagnosis> {
  const name = `reviewer ${reviewer.name}`;
  const program = (typeof reviewer.run === "string" ? FIRST_WORD.exec(reviewer.run)?.[1] : reviewer.run[0]) ?? "sh";
  if (program.includes("/") && !isAbsolute(program)) {
    const detail = `${program} is a file of the repository, which only \`abcd ship\` runs`;
    return { name, status: "warn", detail, fix: "Check that it is executable, and on origin's default branch." };
  }
  const path = await findProgram(program);
  if (!path) {
    const fix = `Install it, or mend review.reviewers in ${CONFIG_PATH}.`;
    return { name, status: "fail", detail: `${program} is not on PATH`, fix };
  }
  const row = await checkProgram(name, path);
  if (!live || row.status === "fail") return row;
  const { why, log } = await runReviewerOnDiff(reviewer, SAMPLE_DIFF, homePath("doctor"));
  if (why) return { name, status: "fail", detail: `a live review gave no verdict: ${why}`, fix: `Read ${log}.` };
  return { name, status: "ok", detail: `${row.detail}; a live review gave a verdict` };
}

async function checkProgram(name: string, path: string): Promise<Diagnosis> {
  const program = basename(path);
  const known = reviewerPrograms.get(program);
  // Another program may ignore --version, and start a review that costs money.
  if (!known) return { name, status: "ok", detail: `${program} is installed, version and login not checked` };
  const printed = await outputOf(path, ["--version"]);
  if (printed === undefined) {
    return { name, status: "fail", detail: `\`${program} --version\` failed`, fix: `Install ${program} again.` };
  }
  const version = `${program} ${oneLine(/\d+\.\d\S*/.exec(printed)?.[0] ?? printed, LONGEST_VERSION)}`;
  const key = known.keyVariables.find((variable) => environment()[variable]);
  if (key) return { name, status: "ok", detail: `${version}, with ${key} set` };
  if ((await outputOf(path, known.loginStatus)) === undefined) {
    return { name, status: "fail", detail: `${version}, not signed in`, fix: `Run \`${known.login}\`.` };
  }
  return { name, status: "ok", detail: `${version}, signed in` };
}

/** Undefined when it fails. */
async function outputOf(program: string, args: readonly string[]): Promise<string | undefined> {
  const { failed, stdout } = await askProgram(program, args, { timeout: TIMEOUT_MS });
  return failed ? undefined : stdout;
}

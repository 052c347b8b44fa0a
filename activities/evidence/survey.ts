import { readChangedLines } from "../../adapters/git/changed-lines.ts";
import { changesAgainstFirstParent } from "../../adapters/git/changes.ts";
import { commitTree } from "../../adapters/git/tree.ts";
import type { Config } from "../../domain/config.ts";
import type { Evidence } from "../../domain/evidence/evidence.ts";
import { MOST_PLACES } from "../../domain/evidence/evidence.ts";
import type { ChangedLine } from "../../domain/evidence/silencers.ts";
import { findSilencers } from "../../domain/evidence/silencers.ts";
import {
  declaresTestModule,
  inlineTestsStart,
  mayHoldInlineTests,
  testFileMatcher,
  testGates,
} from "../../domain/evidence/tests.ts";
import type { CommitId } from "../../domain/ids.ts";
import { listSome } from "../../domain/text.ts";

/** What can be told of some work's tests without running any. */
export interface Survey {
  /** Each answer that needs a run is `not-run` here. */
  readonly evidence: Evidence;
  /** Every test file that the work touches. */
  readonly paths: readonly string[];
  readonly asksNew: boolean;
  readonly asksOld: boolean;
  /** Tests inside source files go wherever the code does, so no run can clear work that adds or changes those. */
  readonly inline: { readonly adds: boolean; readonly changes: boolean; readonly reason: string };
}

const LARGEST_SOURCE_BYTES = 4 * 1024 ** 2;
const NO_TEST_FILES = "no file here looks like a test. Name them with testFiles in the configuration.";
const NO_TEST_GATE = 'no gate looks as if it runs them. Mark one with "tests": true in the configuration.';

export async function surveyTests(root: string, config: Config, base: CommitId, commit: CommitId): Promise<Survey> {
  const isTest = testFileMatcher(config);
  const [changes, lines] = await Promise.all([
    changesAgainstFirstParent(root, [{ id: commit, parents: [base] }]),
    readChangedLines(root, base, commit),
  ]);
  const touched = changes.filter(({ path }) => isTest(path));
  const newTestFiles = touched.flatMap(({ path, blob }) => (blob ? [path] : []));
  const oldTestFiles = touched.flatMap(({ path, isNewPath }) => (isNewPath ? [] : [path]));
  const inSource = lines.filter(({ path }) => mayHoldInlineTests(path) && !isTest(path));
  const [inside, changing] = await Promise.all([
    withInlineTests(
      root,
      commit,
      inSource.filter(({ isAdded }) => isAdded),
    ),
    withInlineTests(
      root,
      base,
      inSource.filter(({ isAdded }) => !isAdded),
    ),
  ]);
  const declaring = inSource.flatMap(({ path, text, isAdded }) => (isAdded && declaresTestModule(text) ? [path] : []));
  const adding = [...inside, ...declaring];
  const sources = [...new Set([...adding, ...changing])];
  const inline = {
    adds: adding.length > 0,
    changes: changing.length > 0,
    reason: `some cannot be told from the code, since they are inside ${listSome(sources)}.`,
  };

  const isKnown =
    touched.length + sources.length > 0 ||
    (await commitTree(root, commit).list()).some(({ path }) => isTest(path) || path.endsWith(".rs"));
  const canRun = testGates(config.gates).length > 0;
  const newTests = isKnown && newTestFiles.length === 0 && !inline.adds ? "none" : "not-run";
  const oldTests = isKnown && oldTestFiles.length === 0 && !inline.changes ? "untouched" : "not-run";
  const reason = !isKnown ? NO_TEST_FILES : touched.length > 0 && !canRun ? NO_TEST_GATE : inline.reason;
  const { skipped, suppressions } = findSilencers(lines, isTest);
  return {
    evidence: {
      newTests,
      oldTests,
      reason: newTests === "not-run" || oldTests === "not-run" ? reason : null,
      newTestFiles: newTestFiles.slice(0, MOST_PLACES),
      oldTestFiles: oldTestFiles.slice(0, MOST_PLACES),
      skipped: skipped.slice(0, MOST_PLACES),
      suppressions: suppressions.slice(0, MOST_PLACES),
    },
    paths: touched.map(({ path }) => path),
    asksNew: canRun && newTestFiles.length > 0,
    asksOld: canRun && oldTestFiles.length > 0,
    inline,
  };
}

/** The source files of this commit in whose own tests some of these lines are. */
async function withInlineTests(root: string, commit: CommitId, lines: readonly ChangedLine[]): Promise<string[]> {
  const lastLines = new Map(lines.map(({ path, line }) => [path, line]));
  const files = [...lastLines.keys()].map((path) => ({ path, kind: "file" as const }));
  const texts = await commitTree(root, commit).read(files, LARGEST_SOURCE_BYTES);
  return [...lastLines].flatMap(([path, line], index) =>
    line >= (inlineTestsStart(texts[index] ?? "") ?? Infinity) ? [path] : [],
  );
}

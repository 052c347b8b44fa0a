import * as z from "zod";
import { listSome } from "../text.ts";

/** How far a pass can be trusted. A public and a stored format. */
export const Evidence = z.object({
  newTests: z.enum(["fail-on-base", "pass-on-base", "none", "not-run"]),
  oldTests: z.enum(["untouched", "pass", "fail", "not-run"]),
  /** Why an answer is `not-run`. */
  reason: z.string().nullable(),
  /** The test files that the work adds or changes, and those that it changes or removes. */
  newTestFiles: z.array(z.string()),
  oldTestFiles: z.array(z.string()),
  /** As `path:line`: where the work skips a test, and where it silences a linter or a type checker. */
  skipped: z.array(z.string()),
  suppressions: z.array(z.string()),
});
export type Evidence = z.infer<typeof Evidence>;

/** Of each list, a row keeps this many. */
export const MOST_PLACES = 100;

export const STILL_GATHERING = "abcd has yet to check whether its new tests fail without its change.";

export function describeBentTests({ oldTestFiles }: Evidence): string {
  return `It changes or removes existing tests that would otherwise fail: ${oldTestFiles.length > 1 ? "at least one of " : ""}${listSome(oldTestFiles)}.`;
}

/** A sentence each, with what should worry a reviewer first. */
export function describeEvidence(evidence: Evidence): string[] {
  const { newTests, oldTests, reason, newTestFiles, oldTestFiles, skipped, suppressions } = evidence;
  const [added, changed] = [listSome(newTestFiles), listSome(oldTestFiles)];
  const sentences = [
    oldTests === "fail" && describeBentTests(evidence),
    skipped.length > 0 && `It skips tests at ${listSome(skipped)}.`,
    suppressions.length > 0 && `It silences a linter or type checker at ${listSome(suppressions)}.`,
    newTests === "pass-on-base" && `Its tests also pass without its change, so they do not prove it: ${added}.`,
    newTests === "fail-on-base" &&
      `Its tests fail without its change${oldTests === "fail" ? "" : ", as they should"}: ${added}.`,
    newTests === "none" && "It adds no test.",
    oldTests === "pass" && `It changes existing tests, whose old versions pass too: ${changed}.`,
    oldTests === "not-run" && oldTestFiles.length > 0 && `It changes existing tests: ${changed}.`,
    reason &&
      `${["fail-on-base", "pass-on-base"].includes(newTests) || ["pass", "fail"].includes(oldTests) ? "Not all of its tests were" : "Its tests were not"} tried: ${reason}`,
  ];
  return sentences.filter((sentence) => typeof sentence === "string");
}

/** Empty for a row with none to come. */
export function evidenceOfRow({
  evidence,
  evidencePending,
}: {
  evidence: Evidence | null;
  evidencePending: boolean;
}): string[] {
  return evidence ? describeEvidence(evidence) : evidencePending ? [STILL_GATHERING] : [];
}

export function isWorrying(evidence: Evidence | null): boolean {
  return evidence !== null && (evidence.oldTests === "fail" || evidence.skipped.length > 0);
}

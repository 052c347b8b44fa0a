import { createHash } from "node:crypto";
import { join } from "node:path";
import { findTreeReceipt } from "../../adapters/gates/receipts.ts";
import type { TestResult } from "../../adapters/gates/test-run.ts";
import { runTests } from "../../adapters/gates/test-run.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { openCheckout } from "../../adapters/git/checkout.ts";
import { treeWithFilesOf } from "../../adapters/git/edit-tree.ts";
import { treeOf } from "../../adapters/git/history.ts";
import { commitOwn } from "../../adapters/git/own-commits.ts";
import { clonesFolder } from "../../adapters/home/home.ts";
import { readStoredReason, workPath } from "../../adapters/home/request-files.ts";
import { recordRequest } from "../../adapters/home/requests.ts";
import { readWorkRecord, updateWorkRecord } from "../../adapters/landing/work-records.ts";
import { readProjectAt } from "../../adapters/project/project.ts";
import { createOnce, readText } from "../../adapters/system/files.ts";
import type { Evidence } from "../../domain/evidence/evidence.ts";
import { testGates } from "../../domain/evidence/tests.ts";
import type { Draft, EvidenceRequest } from "../../domain/hand-off/request.ts";
import { gateDigests } from "../../domain/receipt.ts";
import { surveyTests } from "./survey.ts";

/** The activities that a request for evidence authorises. */
export const evidenceActivities = { gatherEvidence, giveUpEvidence };

/** Notes what can be told at once of work that has passed. Gives a request where the rest needs runs. */
export async function planEvidence(
  checkout: Checkout,
  work: Omit<Draft<EvidenceRequest>, "kind">,
): Promise<EvidenceRequest | undefined> {
  const { item, commit, base, settingsAt } = work;
  const { config } = await readProjectAt(checkout.root, settingsAt);
  const survey = config.evidence === "off" ? undefined : await surveyTests(checkout.root, config, base, commit);
  const needsRuns = survey?.asksNew || survey?.asksOld;
  await updateWorkRecord(checkout, item, () => ({
    evidence: survey && { commit, result: needsRuns ? undefined : survey.evidence },
  }));
  return needsRuns ? recordRequest<EvidenceRequest>(checkout, { kind: "evidence", ...work }) : undefined;
}

/** Tries the work's tests on the base, and the base's tests on the work. */
async function gatherEvidence(request: EvidenceRequest): Promise<void> {
  const { id, item, commit, base, settingsAt } = request;
  const checkout = await openCheckout(request.checkout);
  const { root } = checkout;
  const { evidence: wanted } = await readWorkRecord(checkout, item);
  // Newer work has passed since.
  if (wanted?.commit !== commit) return;
  const { config } = await readProjectAt(root, settingsAt);
  const { evidence, paths, asksNew, asksOld, inline } = await surveyTests(root, config, base, commit);
  const clones = await clonesFolder(root, base);
  const logOf = (name: string): string => workPath(id, "gateLogs", `${name}.log`);
  const run = async (name: string, code: typeof base, tests: typeof base): Promise<TestResult> => {
    const tree = await treeWithFilesOf(root, await treeOf(root, code), tests, paths);
    const mixed = code === tests ? code : await commitOwn(root, tree, [code], "Try these tests\n");
    return runTests({ checkout, config, clones, commit: mixed, log: logOf(name) });
  };

  // A night's items share a base, which is tried once.
  const baseTree = await treeOf(root, base);
  const green = join(
    clones,
    "preflight",
    `green-${createHash("sha256")
      .update([baseTree, ...gateDigests({ ...config, gates: testGates(config.gates) })].join())
      .digest("hex")}`,
  );
  const isGreen =
    (await findTreeReceipt(checkout, baseTree, config)) ||
    (await readText(green)) !== undefined ||
    (await run("base", base, base)) === "pass";
  if (!isGreen) {
    const reason = `the tests fail on the base, without this work. \`abcd show ${item} --log\` has their output.`;
    return record(checkout, request, { ...evidence, reason });
  }
  await createOnce(green, "");

  const onBase = asksNew ? await run("new-tests", base, commit) : undefined;
  const onWork = asksOld ? await run("old-tests", commit, base) : undefined;
  const newTests =
    onBase === "fail" ? "fail-on-base" : onBase === "pass" && !inline.adds ? "pass-on-base" : evidence.newTests;
  const oldTests = onWork === "fail" || (onWork === "pass" && !inline.changes) ? onWork : evidence.oldTests;
  const why = [onBase, onWork].includes("unprepared") ? "the prepare step failed with them in place." : inline.reason;
  const reason = newTests === "not-run" || oldTests === "not-run" ? why : null;
  await record(checkout, request, { ...evidence, newTests, oldTests, reason });
}

/** `code` names the fault that kept the runs from being made. */
async function giveUpEvidence(request: EvidenceRequest, code: string): Promise<void> {
  const { id, item, commit, base, settingsAt } = request;
  const checkout = await openCheckout(request.checkout);
  const { evidence } = await surveyTests(
    checkout.root,
    (await readProjectAt(checkout.root, settingsAt)).config,
    base,
    commit,
  );
  const cause = (await readStoredReason(id, code))?.message.split("\n")[0] ?? "The runs were cut short.";
  await record(checkout, request, { ...evidence, reason: `${cause} \`abcd collect ${item}\` tries again.` });
}

function record(checkout: Checkout, { item, commit }: EvidenceRequest, result: Evidence): Promise<void> {
  return updateWorkRecord(checkout, item, ({ evidence }) =>
    evidence?.commit === commit ? { evidence: { commit, result } } : {},
  );
}

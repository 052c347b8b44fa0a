import { check, type Finding, ok, waitsOn } from "../../activities/doctor/check.ts";
import { checkGateTools, checkGit, checkNode, checkSandbox } from "../../activities/doctor/computer.ts";
import { checkGuard } from "../../activities/doctor/guard.ts";
import {
  checkBundle,
  checkConfiguration,
  checkConnectors,
  checkGh,
  checkLandingBranches,
} from "../../activities/doctor/repository.ts";
import { type Checkout, openCheckout, repositoryRoot } from "../../activities/git/checkout.ts";
import { fetchOrigin, peekOrigin } from "../../activities/git/fetch.ts";
import { workingTree } from "../../activities/git/tree.ts";
import { readProject } from "../../activities/project/project.ts";
import { diagnoseReviewers } from "../../activities/review/diagnose.ts";
import type { Diagnosis } from "../../domain/diagnosis.ts";
import { Exit } from "../../domain/exit.ts";
import { NOTHING_CHECKED } from "../../domain/hand-off/notes.ts";
import { CONFIG_PATH } from "../../domain/paths.ts";
import type { Outcome } from "../output.ts";
import { preflightCommit } from "../preflight.ts";
import { checkHandOffs } from "./hand-offs.ts";
import { checkTemporal, checkWorker } from "./temporal.ts";
import { describeChecks } from "./view.ts";

export async function run({ gates, live }: { gates?: true; live?: true }): Promise<Outcome> {
  const checks = await diagnose(process.cwd(), live === true);
  if (gates) checks.push(...(await check("gates", async () => rehearse(await openCheckout(process.cwd())))));
  return {
    json: { checks: checks.map((row) => ({ ...row, fix: "fix" in row ? row.fix : null })) },
    text: describeChecks(checks),
    exit: checks.some(({ status }) => status === "fail") ? Exit.refused : Exit.done,
  };
}

async function diagnose(folder: string, live: boolean): Promise<Diagnosis[]> {
  // A fault in one of these is reported by the row that awaits it. The other rows do without.
  const finding = repositoryRoot(folder);
  const opening = openCheckout(folder);
  const peeking = opening.then(peekOrigin);
  const reading = finding.then((root) => readProject(workingTree(root)));
  const [root, checkout, origin, project] = await Promise.all([
    finding.catch(() => undefined),
    opening.catch(() => undefined),
    peeking.catch(() => undefined),
    reading.catch(() => undefined),
  ]);
  const config = project?.config;
  const rows = await Promise.all([
    check("Node", checkNode),
    check("git", () => checkGit(folder)),
    check("Temporal", checkTemporal),
    check("worker", checkWorker),
    check("hand-offs", () => checkHandOffs(checkout?.originKey)),
    check("origin", async () => ok(`reachable; its default branch is ${(await peeking).defaultBranch}`)),
    check("landing branches", async () => (root ? checkLandingBranches(root) : [])),
    check("configuration", async () => checkConfiguration(await finding, await reading, origin)),
    check("bundle", async () => (root && project ? checkBundle(root, origin) : waitsOn("configuration"))),
    check("gh", async () => (checkout ? checkGh(checkout, config?.trackingIssue !== undefined) : waitsOn("origin"))),
    check("connectors", async () =>
      checkout && project ? checkConnectors(checkout, project) : waitsOn(project ? "origin" : "configuration"),
    ),
    check("gate tools", async () => (config ? checkGateTools(config) : waitsOn("configuration"))),
    check("sandbox", () => checkSandbox(config?.sandbox ?? "auto")),
    check("guard", async () => (root && project ? checkGuard(root) : waitsOn("configuration"))),
    check("reviewers", async () => (config ? diagnoseReviewers(config, live) : [])),
  ]);
  return rows.flat();
}

async function rehearse(checkout: Checkout): Promise<Finding> {
  const origin = await fetchOrigin(checkout);
  const { base, defaultBranch } = origin;
  const next = `Until it passes on ${defaultBranch}, only work that mends it can land. Mend it, or admit what it needs (docs/configuration.md).`;
  const { notes } = await preflightCommit(checkout, origin, base, next);
  if (notes.includes(NOTHING_CHECKED))
    return { status: "warn", detail: NOTHING_CHECKED, fix: `Add your checks to "gates" in ${CONFIG_PATH}, and push.` };
  return ok([`preflight passes on origin's ${defaultBranch}`, ...notes].join(". "));
}

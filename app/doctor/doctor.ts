import { forgeKindOf } from "../../adapters/forges/registry.ts";
import { type Checkout, openCheckout, repositoryRoot } from "../../adapters/git/checkout.ts";
import { fetchOrigin, peekOrigin } from "../../adapters/git/fetch.ts";
import { workingTree } from "../../adapters/git/tree.ts";
import { readProject } from "../../adapters/project/project.ts";
import { diagnoseReviewers } from "../../adapters/reviewers/diagnose.ts";
import type { Diagnosis } from "../../domain/diagnosis.ts";
import { NOTHING_CHECKED } from "../../domain/hand-off/notes.ts";
import { CONFIG_PATH } from "../../domain/paths.ts";
import { SEE_SYNC_STATUS } from "../../domain/sync.ts";
import { preflightCommit } from "../gates.ts";
import { readSyncStatus, whySyncIsStuck } from "../rows/sync.ts";
import { type CheckResult, dependsOn, ok, runCheck } from "./check.ts";
import { checkGateTools, checkGit, checkNode, checkSandbox } from "./computer.ts";
import {
  checkBundle,
  checkConfiguration,
  checkConnectors,
  checkForge,
  checkGatesSeen,
  checkGuard,
  checkLandingBranches,
  checkWayBack,
} from "./repository.ts";
import { checkHandOffs, checkSchedule, checkTemporal, checkWorker } from "./temporal.ts";

export async function diagnose({ gates, live }: { gates?: true; live?: true }): Promise<Diagnosis[]> {
  const folder = process.cwd();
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
  const forge = checkout && (await forgeKindOf(checkout).catch(() => undefined));
  const rows = await Promise.all([
    runCheck("Node", checkNode),
    runCheck("git", () => checkGit(folder)),
    runCheck("Temporal", checkTemporal),
    runCheck("worker", checkWorker),
    runCheck("hand-offs", () => checkHandOffs(checkout?.originKey)),
    runCheck("schedule", async () => (checkout ? checkSchedule(checkout) : [])),
    runCheck("sync", async () => (checkout ? checkSync(checkout) : [])),
    runCheck("origin", async () => ok(`reachable; its default branch is ${(await peeking).defaultBranch}`)),
    runCheck("landing branches", async () => (root ? checkLandingBranches(root) : [])),
    runCheck("hand-back", async () => (checkout && origin && project ? checkWayBack(checkout, origin, project) : [])),
    runCheck("configuration", async () => checkConfiguration(await finding, await reading, origin)),
    runCheck("bundle", async () => (root && project ? checkBundle(root, origin) : dependsOn("configuration"))),
    runCheck(forge?.client ?? "gh", async () =>
      checkout ? checkForge(checkout, config?.trackingIssue !== undefined) : dependsOn("origin"),
    ),
    runCheck("connectors", async () =>
      checkout && project ? checkConnectors(checkout, project) : dependsOn(project ? "origin" : "configuration"),
    ),
    runCheck("gate tools", async () => (config ? checkGateTools(config) : dependsOn("configuration"))),
    runCheck("sandbox", () => checkSandbox(config ?? { sandbox: "auto" })),
    runCheck("guard", async () => (root && project ? checkGuard(root) : dependsOn("configuration"))),
    runCheck("reviewers", async () => (config ? diagnoseReviewers(config, live === true) : [])),
  ]);
  if (gates) rows.push(await runCheck("gates", async () => rehearse(await opening)));
  else if (root && config) rows.push(await runCheck("gates", () => checkGatesSeen(root, origin, config)));
  return rows.flat();
}

/** No row while it is off. */
async function checkSync(checkout: Checkout): Promise<CheckResult | []> {
  const problem = await whySyncIsStuck(checkout);
  if (problem) return { status: "warn", detail: problem, fix: SEE_SYNC_STATUS };
  const { remote, status, reason } = await readSyncStatus(checkout);
  if (reason) return { status: "warn", detail: `The last sync ended as ${status}.`, fix: SEE_SYNC_STATUS };
  return remote ? ok(`with ${remote}`) : [];
}

async function rehearse(checkout: Checkout): Promise<CheckResult> {
  const origin = await fetchOrigin(checkout);
  const { base, defaultBranch } = origin;
  const next = `Until the gates pass on ${defaultBranch}, only work that mends them can land. Mend the failure, or give the gate access to what it needs (docs/gates.md).`;
  const { notes } = await preflightCommit(checkout, origin, base, next);
  if (notes.includes(NOTHING_CHECKED))
    return { status: "warn", detail: NOTHING_CHECKED, fix: `Add your checks to "gates" in ${CONFIG_PATH}, and push.` };
  return ok([`preflight passes on origin's ${defaultBranch}`, ...notes].join(". "));
}

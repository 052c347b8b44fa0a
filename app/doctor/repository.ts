import { stat } from "node:fs/promises";
import { join } from "node:path";
import { requireSessionCanPush, warningsOn } from "../../activities/hand-off/way-back.ts";
import { openForge } from "../../adapters/forges/registry.ts";
import { requireAdmittedFiles } from "../../adapters/gates/admitted.ts";
import { gatesNeverSeen } from "../../adapters/gates/receipts.ts";
import { type Checkout, openOwnCheckout } from "../../adapters/git/checkout.ts";
import type { Origin } from "../../adapters/git/fetch.ts";
import { resolveCommit } from "../../adapters/git/history.ts";
import { commitTree } from "../../adapters/git/tree.ts";
import { clonesFolder, sessionsFolder } from "../../adapters/home/home.ts";
import { agentProgram } from "../../adapters/hosts/agent-registry.ts";
import { branchInTheWay } from "../../adapters/landing/local-branch.ts";
import { requireLastProbePassed } from "../../adapters/origin/probe.ts";
import { type Project, readPublishedProject } from "../../adapters/project/project.ts";
import { builtFile, ifMissing, namesIn, readText } from "../../adapters/system/files.ts";
import { lastGuardCodes } from "../../adapters/working-copy/guard-log.ts";
import { readProjectFile } from "../../adapters/working-copy/project-files.ts";
import { readPersonalSettings } from "../../adapters/working-copy/settings.ts";
import { LANDING_PREFIX, RESERVATION_PREFIX } from "../../domain/branches.ts";
import type { Config } from "../../domain/config.ts";
import type { Diagnosis } from "../../domain/diagnosis.ts";
import { BUNDLE_PATH, CONFIG_PATH } from "../../domain/paths.ts";
import { FORGE_ABSENT } from "../../domain/reasons/forge.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import { listSome, pluralise } from "../../domain/text.ts";
import { type CheckResult, dependsOn, ok, resultOfError, runCheck } from "./check.ts";

const LARGEST_BUNDLE_BYTES = 16 * 1024 ** 2;
const NOT_FETCHED: CheckResult = {
  status: "warn",
  detail: "origin's default branch has moved since you fetched, so abcd did not compare your file with origin's.",
  fix: "Run `git fetch origin`.",
};

export async function checkConfiguration(
  root: string,
  { config }: Project,
  origin: Origin | undefined,
): Promise<CheckResult> {
  await readPersonalSettings(root);
  const summary = `${CONFIG_PATH}, with ${pluralise(config.gates.length, "gate")}`;
  if (!origin) return ok(summary);
  if (!(await resolveCommit(root, origin.base))) return NOT_FETCHED;
  const published = await readPublishedProject(root, origin);
  if (JSON.stringify(published.config) === JSON.stringify(config)) return ok(summary);
  return {
    status: "warn",
    detail: `${CONFIG_PATH} differs from the one on origin's ${origin.defaultBranch}, which is the one that counts.`,
    fix: "Push your change, or pull origin's.",
  };
}

/** Sessions run the copy on origin's default branch. */
export async function checkBundle(root: string, origin: Origin | undefined): Promise<CheckResult> {
  const built = await readText(builtFile("cloud/abcd.mjs"));
  const isCurrent = (text: string | undefined): boolean => text?.replaceAll("\r\n", "\n") === built;
  const here = (await readProjectFile(root, BUNDLE_PATH))?.toString();
  const update = "Run `abcd init`, then commit and push.";
  if (!origin)
    return here ? dependsOn("origin") : { status: "fail", detail: `${BUNDLE_PATH} is missing.`, fix: update };
  if (!(await resolveCommit(root, origin.base))) return NOT_FETCHED;
  const tree = commitTree(root, origin.base);
  const [pushed] = await tree.read(await tree.list(BUNDLE_PATH), LARGEST_BUNDLE_BYTES);
  const branch = origin.defaultBranch;
  if (isCurrent(pushed)) return ok(`${BUNDLE_PATH} on origin's ${branch} is the one that this release builds`);
  const fix = isCurrent(here) ? `Commit ${BUNDLE_PATH}, and get it onto ${branch} on origin.` : update;
  return pushed === undefined
    ? { status: "fail", detail: `${BUNDLE_PATH} is not on origin's ${branch}.`, fix }
    : {
        status: "warn",
        detail: `The bundle on origin's ${branch} is from another version of abcd, or has been edited.`,
        fix,
      };
}

/** Ledger items need no forge, so a fault fails only where a tracking issue is declared. */
export async function checkForge(checkout: Checkout, isNeeded: boolean): Promise<CheckResult> {
  try {
    const forge = await openForge(checkout);
    await forge.isPublic();
    const { title, limits } = forge.kind;
    const cannot =
      limits.length > 0
        ? `. On ${title}, abcd cannot ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(limits)}.`
        : "";
    return ok(`reads ${forge.repo} on ${forge.host}${cannot}`);
  } catch (error) {
    const isAbsent = isRefusal(error, ...FORGE_ABSENT);
    return resultOfError(error, isNeeded ? "fail" : isAbsent ? "not configured" : "warn");
  }
}

export async function checkConnectors(checkout: Checkout, { connectors }: Project): Promise<Diagnosis[]> {
  if (connectors.length === 0) throw refusal("no-connector", {});
  const rows = connectors.map(({ name, kind, driver }) =>
    runCheck(
      `connector ${name}`,
      async () => driver.diagnose?.(checkout) ?? ok(`declared; a ${kind} connector has no check`),
    ),
  );
  return (await Promise.all(rows)).flat();
}

/** No row unless something is wrong. */
export async function checkLandingBranches(root: string): Promise<Diagnosis[]> {
  const branch = `${LANDING_PREFIX}<item>`;
  const other = await branchInTheWay(root, branch);
  if (other) throw refusal("landing-branch-blocked", { branch, other, command: "the command again" });
  return [];
}

/** No row unless something is wrong. */
export async function checkWayBack(
  checkout: Checkout,
  origin: Origin,
  { config, connectors }: Project,
): Promise<Diagnosis[]> {
  await requireAdmittedFiles(checkout.root);
  for (const connector of connectors) {
    await requireSessionCanPush(checkout, origin, config, connector);
    await requireLastProbePassed(checkout, connector.wipPrefix);
  }
  await requireLastProbePassed(checkout, RESERVATION_PREFIX);
  const warnings = connectors.flatMap((connector) => warningsOn(checkout, config, connector));
  return warnings.map((warning) => ({ name: "hand-back", status: "warn", ...warning }));
}

export async function checkGatesSeen(
  root: string,
  origin: Origin | undefined,
  config: Config,
): Promise<CheckResult | []> {
  if (config.gates.length === 0) return [];
  const unseen = await gatesNeverSeen(await openOwnCheckout(root), origin?.base, config);
  if (unseen.length === 0) return ok("Each has passed on this computer.");
  return {
    status: "warn",
    detail: `Never seen to pass on this computer: ${listSome(unseen)}. Work may fail them through no fault of its own.`,
    fix: "Run `abcd doctor --gates`, or `abcd preflight --edited` for gates that are not on origin yet.",
  };
}

const SESSIONS_SHOWN = 3;

/** What the guard last said here and in this computer's sessions. A hosted session's log stays on its own machine. */
export async function checkGuard(root: string): Promise<CheckResult> {
  const unhooked = await agentProgram.whyUnhooked(root);
  if (unhooked)
    return {
      status: "warn",
      detail: unhooked,
      fix: "Sessions have no guard, or only part of it. Run `abcd init`, do as it says, and commit the result.",
    };
  const places = [{ name: "this checkout", folder: root }, ...(await newestSessions(root))];
  const logs = await Promise.all(
    places.map(async ({ name, folder }) => ({ name, codes: await lastGuardCodes(folder) })),
  );
  const telling = logs.filter(({ codes }) => codes.length > 0);
  const detail = telling.map(({ name, codes }) => `${name}: ${codes.join(", ")}`).join("\n");
  if (!telling.some(({ codes }) => codes.includes("guard-unjudged")))
    return ok(detail || "It has stopped nothing lately on this computer.");
  return {
    status: "warn",
    detail,
    fix: "The guard could not judge a tool call. Update abcd, run `abcd init` and commit the result.",
  };
}

async function newestSessions(root: string): Promise<{ name: string; folder: string }[]> {
  const head = await resolveCommit(root, "HEAD");
  if (!head) return [];
  const parent = sessionsFolder(await clonesFolder(root, head));
  const sessions = await Promise.all(
    (await namesIn(parent)).map(async (clone) => {
      const folder = join(parent, clone);
      const changedMs = (await stat(folder).catch(ifMissing))?.mtimeMs ?? 0;
      return { name: clone.replace(/-[0-9a-f]+$/, ""), folder, changedMs };
    }),
  );
  return sessions.sort((a, b) => b.changedMs - a.changedMs).slice(0, SESSIONS_SHOWN);
}

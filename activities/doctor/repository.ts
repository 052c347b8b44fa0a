import { join } from "node:path";
import * as z from "zod";
import { LANDING_PREFIX } from "../../domain/branches.ts";
import type { Diagnosis } from "../../domain/diagnosis.ts";
import { BUNDLE_PATH, CONFIG_PATH } from "../../domain/paths.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import { counted } from "../../domain/text.ts";
import { branchInTheWay } from "../collect/landing-branch.ts";
import { openForge } from "../forge/client.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Origin } from "../git/fetch.ts";
import { resolveCommit } from "../git/history.ts";
import { commitTree } from "../git/tree.ts";
import { readPersonalSettings } from "../project/personal.ts";
import { type Project, readPublishedProject } from "../project/project.ts";
import { readText } from "../system/files.ts";
import { builtFile } from "../system/installation.ts";
import { check, type Finding, findingOf, ok, waitsOn } from "./check.ts";

const LARGEST_BUNDLE_BYTES = 16 * 1024 ** 2;
const NOT_FETCHED: Finding = {
  status: "warn",
  detail: "origin's default branch has moved, so its copy was not compared.",
  fix: "Run `git fetch origin`.",
};

export async function checkConfiguration(
  root: string,
  { config }: Project,
  origin: Origin | undefined,
): Promise<Finding> {
  await readPersonalSettings(root);
  const summary = `${CONFIG_PATH}, with ${counted(config.gates.length, "gate")}`;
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
export async function checkBundle(root: string, origin: Origin | undefined): Promise<Finding> {
  const built = await readText(builtFile("cloud/abcd.mjs"));
  const isCurrent = (text: string | undefined): boolean => text?.replaceAll("\r\n", "\n") === built;
  const here = await readText(join(root, BUNDLE_PATH));
  const update = "Run `abcd init`, then commit and push.";
  if (!origin) return here ? waitsOn("origin") : { status: "fail", detail: `${BUNDLE_PATH} is missing.`, fix: update };
  if (!(await resolveCommit(root, origin.base))) return NOT_FETCHED;
  const tree = commitTree(root, origin.base);
  const [pushed] = await tree.read(await tree.list(BUNDLE_PATH), LARGEST_BUNDLE_BYTES);
  const branch = origin.defaultBranch;
  if (isCurrent(pushed)) return ok(`${BUNDLE_PATH} is current on origin's ${branch}`);
  const fix = isCurrent(here) ? `Commit ${BUNDLE_PATH}, and get it onto ${branch} on origin.` : update;
  return pushed === undefined
    ? { status: "fail", detail: `${BUNDLE_PATH} is not on origin's ${branch}.`, fix }
    : { status: "warn", detail: `The bundle on origin's ${branch} is from another version of abcd.`, fix };
}

/** Ledger items need no forge, so a fault fails only where a tracking issue is declared. */
export async function checkGh(checkout: Checkout, isNeeded: boolean): Promise<Finding> {
  try {
    const forge = await openForge(checkout);
    await forge.get("", z.unknown());
    return ok(`reads ${forge.repo} on ${forge.host}`);
  } catch (error) {
    const isAbsent = isRefusal(error, "no-forge", "gh-missing");
    return findingOf(error, isNeeded ? "fail" : isAbsent ? "not configured" : "warn");
  }
}

export async function checkConnectors(checkout: Checkout, { connectors }: Project): Promise<Diagnosis[]> {
  if (connectors.length === 0) throw refusal("no-connector", {});
  const rows = connectors.map(({ name, kind, driver }) =>
    check(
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
  if (other) throw refusal("landing-branch-blocked", { item: "<item>", branch, other });
  return [];
}

import { existsSync } from "node:fs";
import { loadEmbargo } from "../../adapters/embargo/store.ts";
import { hasReceipt } from "../../adapters/gates/receipts.ts";
import { openCheckout } from "../../adapters/git/checkout.ts";
import { readCommits } from "../../adapters/git/commits.ts";
import { readDefaultBranch } from "../../adapters/git/fetch.ts";
import { git } from "../../adapters/git/git.ts";
import { isAncestor, resolveCommit } from "../../adapters/git/history.ts";
import { hookFile } from "../../adapters/git/install-hook.ts";
import { commitTree } from "../../adapters/git/tree.ts";
import { type Project, readProject } from "../../adapters/project/project.ts";
import { type CommitScanOptions, scanCommits } from "../../adapters/scan/commits.ts";
import { maskText, scanText } from "../../adapters/scan/text.ts";
import { environment } from "../../adapters/system/scope.ts";
import { MAX_COMMITS } from "../../domain/collect.ts";
import type { Commit } from "../../domain/commit.ts";
import { ATTRIBUTION_LIFTED } from "../../domain/config.ts";
import type { CommitId } from "../../domain/ids.ts";
import {
  branchOf,
  LANDING_VARIABLE,
  type PushedRef,
  type PushRules,
  type RefUpdate,
  requireAdmissible,
  reservedItem,
  wipBranchOf,
} from "../../domain/push/verdict.ts";
import type { Checks } from "../../domain/receipt.ts";
import { isRefusal, type Reason, reasonFor } from "../../domain/refusal.ts";
import { describeFindings, distinct, type Finding, isHigh } from "../../domain/scan/finding.ts";
import { currentSession } from "../state.ts";
import { knownAddresses } from "./addresses.ts";
import { type Destination, readPushRemote } from "./remote.ts";

export interface PushJudgement {
  /** Any one of them stops the whole push. */
  readonly refusals: readonly Reason[];
  readonly notes: readonly string[];
}

export async function judgePush(
  folder: string,
  destination: Destination,
  updates: readonly RefUpdate[],
): Promise<PushJudgement> {
  if (updates.length === 0) return { refusals: [], notes: [] };
  const checkout = await openCheckout(folder);
  const { root, gitFolder } = checkout;
  const { defaultBranch, base } = await readDefaultBranch(checkout);
  const [{ isOrigin, history }, published, atHead, embargo] = await Promise.all([
    readPushRemote(root, destination, updates, base),
    projectAt(root, base),
    resolveCommit(root, "HEAD").then((head) => projectAt(root, head ?? base)),
    loadEmbargo(root, base),
  ]);
  // With no readable configuration on origin, nothing is lifted and nothing is allowed.
  const config = "problem" in published ? undefined : published.config;
  const session = await currentSession(root);
  const rules: PushRules = {
    isSession: existsSync(hookFile(gitFolder, "session")) || session !== undefined,
    isOrigin,
    defaultBranch,
    landing: environment()[LANDING_VARIABLE],
    attribution: config?.attribution ?? "person",
    standIn: session && { name: session.hostBranch, wipBranch: session.branch },
    declared:
      "problem" in atHead ? { problem: await maskText(atHead.problem, embargo) } : { prefixes: prefixesOf(atHead) },
    publishedPrefixes: "problem" in published ? [] : prefixesOf(published),
  };

  const notes = rules.attribution === "any" ? [ATTRIBUTION_LIFTED] : [];
  const tips = updates.flatMap(({ to }) => to ?? []);
  const isKnownAddress = knownAddresses(root, [...tips, ...history], (note) => notes.push(note));
  const scanning = { allow: config?.scan.allow ?? [], embargo, isKnownAddress };
  const notOwn = [...history, ...(session?.base ? [session.base] : [])];
  const refusals: Reason[] = [];
  const found: Finding[][] = [];
  for (const update of updates) {
    const pushed = await readPushed(root, update, base, notOwn, config ?? { gates: [] }, rules);
    try {
      requireAdmissible(update.ref, await maskText(branchOf(update.ref) ?? update.ref, embargo), pushed, rules);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      refusals.push(error.reason);
    }
    // A refused ref is scanned too, so that nobody runs the gates on a commit that must be rewritten anyway.
    if (pushed.is === "commit") found.push(await scanUpdate(root, update, history, { ...scanning, tip: pushed.id }));
  }

  const findings = distinct(found.flat(), (finding) => JSON.stringify(finding));
  const [high, medium] = [findings.filter(isHigh), findings.filter((finding) => !isHigh(finding))];
  if (high.length > 0) refusals.push(reasonFor("push-findings", { findings: describeFindings(high) }));
  if (medium.length > 0) notes.push(describeFindings(medium));
  return { refusals, notes };
}

async function projectAt(root: string, commit: CommitId): Promise<Project | { problem: string }> {
  return readProject(commitTree(root, commit), "ignore").catch((error: unknown) => {
    if (!isRefusal(error, "not-initialised", "bad-config")) throw error;
    return { problem: error.reason.message };
  });
}

function prefixesOf({ connectors }: Project): string[] {
  return connectors.map(({ wipPrefix }) => wipPrefix);
}

async function readPushed(
  root: string,
  update: RefUpdate,
  base: CommitId,
  history: readonly string[],
  checks: Checks,
  { standIn }: PushRules,
): Promise<PushedRef> {
  const { ref, from, to } = update;
  if (!to) return { is: "deletion" };
  const id = await resolveCommit(root, to);
  if (!id) return { is: "other-object" };
  // A tag never moves. A tip that this clone lacks cannot be below the pushed one.
  const before = from && !ref.startsWith("refs/tags/") ? await resolveCommit(root, from) : undefined;
  const [isFastForward, isLanded, isChecked, own] = await Promise.all([
    before ? isAncestor(root, before, id) : !from,
    isAncestor(root, id, base),
    hasReceipt(root, id, base, checks),
    ownCommits(root, ref, id, before, [base, ...history], standIn),
  ]);
  return { is: "commit", id, isFastForward, isLanded, hasReceipt: isChecked, own };
}

/** A reservation branch answers for all that it gains, and a work branch for what is not yet published. */
async function ownCommits(
  root: string,
  ref: string,
  tip: CommitId,
  before: CommitId | undefined,
  published: readonly string[],
  standIn: PushRules["standIn"],
): Promise<Commit[]> {
  if (reservedItem(ref))
    return readCommits(root, ["--first-parent", `--max-count=${MAX_COMMITS}`, tip, ...(before ? [`^${before}`] : [])]);
  return wipBranchOf(ref, standIn) ? readCommits(root, ["--first-parent", tip, "--not", ...published]) : [];
}

/** Scans all that one ref brings to a remote: its name, a tag's message, and each commit that `history` lacks. */
async function scanUpdate(
  root: string,
  { ref, to }: RefUpdate,
  history: readonly string[],
  options: CommitScanOptions,
): Promise<Finding[]> {
  const { tip, embargo } = options;
  const commits = await readCommits(root, [tip, "--not", ...history]);
  return [
    ...(await scanText(ref, "the ref's name", embargo)).filter(isHigh),
    ...(to && to !== tip ? await scanText(await tagMessage(root, to), "the tag's message", embargo) : []),
    ...(await scanCommits(root, commits, options)),
  ];
}

async function tagMessage(root: string, tag: CommitId): Promise<string> {
  return (await git(root, ["cat-file", "tag", tag])).split("\n\n").slice(1).join("\n\n");
}

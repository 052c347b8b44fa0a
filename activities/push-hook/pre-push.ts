import { existsSync } from "node:fs";
import { parseWipBranch } from "../../domain/branches.ts";
import { MAX_COMMITS } from "../../domain/collect.ts";
import type { Commit } from "../../domain/commit.ts";
import { ATTRIBUTION_LIFTED } from "../../domain/config.ts";
import type { CommitId } from "../../domain/ids.ts";
import { branchOf, type RefUpdate } from "../../domain/push/update.ts";
import { type Pushed, type PushRules, requireAdmissible, reservedItem } from "../../domain/push/verdict.ts";
import type { Checks } from "../../domain/receipt.ts";
import { isRefusal, type Reason, reasonFor } from "../../domain/refusal.ts";
import { describeFindings, type Finding, isHigh } from "../../domain/scan/finding.ts";
import { distinct } from "../../domain/scan/hits.ts";
import { loadEmbargo } from "../embargo/store.ts";
import { hasReceipt } from "../gates/receipts.ts";
import { openCheckout } from "../git/checkout.ts";
import { readCommits } from "../git/commits.ts";
import { isAncestor, resolveCommit } from "../git/history.ts";
import { commitTree } from "../git/tree.ts";
import { type Project, readProject } from "../project/project.ts";
import { maskText } from "../scan/text.ts";
import { readSessionState } from "../session/state.ts";
import { knownAddresses } from "./addresses.ts";
import { hookFile } from "./install.ts";
import { type Destination, readDefaultBranch, readRemote } from "./remote.ts";
import { scanUpdate } from "./scan.ts";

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
    readRemote(root, destination, updates, base),
    projectAt(root, base),
    resolveCommit(root, "HEAD").then((head) => projectAt(root, head ?? base)),
    loadEmbargo(root, base),
  ]);
  // With no readable configuration on origin, nothing is lifted and nothing is allowed.
  const config = "problem" in published ? undefined : published.config;
  const session = await readSessionState(root);
  const rules: PushRules = {
    isSession: existsSync(hookFile(gitFolder, "session")) || session !== undefined,
    isOrigin,
    defaultBranch,
    attribution: config?.attribution ?? "person",
    declared:
      "problem" in atHead ? { problem: await maskText(atHead.problem, embargo) } : { prefixes: prefixesOf(atHead) },
    publishedPrefixes: "problem" in published ? [] : prefixesOf(published),
  };

  const notes = rules.attribution === "any" ? [ATTRIBUTION_LIFTED] : [];
  const tips = updates.flatMap(({ to }) => to ?? []);
  const isKnownAddress = knownAddresses(root, [...tips, ...history], (note) => notes.push(note));
  const scanning = { allow: config?.scan.allow ?? [], embargo, isKnownAddress };
  const refusals: Reason[] = [];
  const found: Finding[][] = [];
  for (const update of updates) {
    const pushed = await readPushed(
      root,
      update,
      base,
      [...history, ...(session?.base ? [session.base] : [])],
      config ?? { gates: [] },
    );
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
): Promise<Pushed> {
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
    ownCommits(root, ref, id, before, [base, ...history]),
  ]);
  return { is: "commit", id, isFastForward, isLanded, hasReceipt: isChecked, own };
}

/** A reservation branch answers for all that it gains, and a work-in-progress branch for what is not yet published. */
async function ownCommits(
  root: string,
  ref: string,
  tip: CommitId,
  before: CommitId | undefined,
  published: readonly string[],
): Promise<Commit[]> {
  if (reservedItem(ref))
    return readCommits(root, ["--first-parent", `--max-count=${MAX_COMMITS}`, tip, ...(before ? [`^${before}`] : [])]);
  return parseWipBranch(branchOf(ref) ?? "") ? readCommits(root, ["--first-parent", tip, "--not", ...published]) : [];
}

import { type Checkout, openCheckout } from "../adapters/git/checkout.ts";
import { fetchOrigin, type Origin } from "../adapters/git/fetch.ts";
import { git } from "../adapters/git/git.ts";
import { isAncestor, resolveCommit } from "../adapters/git/history.ts";
import { installPushHook } from "../adapters/git/install-hook.ts";
import { readIdentity } from "../adapters/git/own-commits.ts";
import { pushSignOfLife } from "../adapters/origin/signs-of-life.ts";
import { type SessionState, writeSessionState } from "../adapters/working-copy/session-state.ts";
import { type Attribution, isPerson } from "../domain/attribution.ts";
import { ATTRIBUTION_LIFTED, type Config } from "../domain/config.ts";
import { hasWipSegment } from "../domain/push/wip-guard.ts";
import { asRefusal, ifRefused, refusal } from "../domain/refusal.ts";
import { startChecklist } from "./checklist.ts";
import { type BriefValues, detectSession, readReservationStatus, sessionOf } from "./detect.ts";
import { checkEnvironment } from "./machine/set-up.ts";

export interface BeginResult {
  readonly session: SessionState;
  readonly notes: readonly string[];
}

export async function begin(root: string, values: BriefValues): Promise<BeginResult> {
  const setUp = await detectSession(root, values.connector);
  if (!setUp.connector)
    throw refusal("wrong-place", {
      connector: values.connector ? `the connector ${values.connector}` : "any one connector",
    });
  const session = sessionOf(setUp, setUp.connector, values);
  // Kept before any further check, so that a session that stops here can still report why.
  await writeSessionState(root, session);
  try {
    return await prepareSession(root, session, setUp.project.config);
  } catch (error) {
    const { blame } = asRefusal(error).reason;
    await writeSessionState(root, { ...session, isUnfit: blame === "host" || blame === "machine" });
    throw error;
  }
}

async function prepareSession(root: string, named: SessionState, config: Config): Promise<BeginResult> {
  const missingTools = await requireFitMachine(root, config);
  await installPushHook(root);
  const checkout = await openCheckout(root);
  const origin = await fetchOrigin(checkout);
  if ((await readReservationStatus(root, origin, named)).isLost)
    throw refusal("reservation-lost", { item: named.item });
  const hostBranch = named.hostBranch ?? (await findHostBranch(root, origin));
  await goToBranch(checkout, origin, named.branch);
  // A host that refuses this push still takes the work, or else the report.
  if (named.attempt && !named.base)
    await pushSignOfLife(checkout, named.item, named.branch, named.attempt).catch(ifRefused());
  const session = { ...named, hostBranch, base: named.base ?? origin.base, isUnfit: false };
  await writeSessionState(root, session);
  const notes = [...missingTools, ...(await startChecklist(checkout, origin, session))];
  return { session, notes: [...notes, ...(config.attribution === "any" ? [ATTRIBUTION_LIFTED] : [])] };
}

/** Refuses a machine on which no work could be checked or committed. Gives a line for each lesser lack. */
export async function requireFitMachine(root: string, config: Config): Promise<string[]> {
  const missingTools = await checkEnvironment(config);
  await requireAuthor(root, config.attribution);
  return missingTools;
}

async function requireAuthor(root: string, attribution: Attribution): Promise<void> {
  for (const role of ["author", "committer"] as const) {
    const identity = await readIdentity(root, role);
    if (!identity || (attribution === "person" && !isPerson(identity, role))) throw refusal("author-not-person", {});
  }
}

/** A branch that origin has already may be people's own, which no unchecked work may reach. */
async function findHostBranch(root: string, { branches, others }: Origin): Promise<string | undefined> {
  const name = await git(root, ["branch", "--show-current"]);
  return name === "" || branches.has(name) || others.has(name) || hasWipSegment(name) ? undefined : name;
}

/** Run again, it keeps the commits that the session has made. */
async function goToBranch({ root }: Checkout, { base, branches }: Origin, branch: string): Promise<void> {
  const [local, pushed] = [await resolveCommit(root, `refs/heads/${branch}`), branches.get(branch)];
  const isBehind = local && pushed && (await isAncestor(root, local, pushed));
  await git(root, local && !isBehind ? ["switch", branch] : ["switch", "--no-track", "-C", branch, pushed ?? base]);
}

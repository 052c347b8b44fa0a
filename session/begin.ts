import { type Checkout, openCheckout } from "../adapters/git/checkout.ts";
import { fetchOrigin, type Origin } from "../adapters/git/fetch.ts";
import { git } from "../adapters/git/git.ts";
import { isAncestor, resolveCommit } from "../adapters/git/history.ts";
import { readIdentity } from "../adapters/git/own-commits.ts";
import type { Connector } from "../adapters/hosts/host.ts";
import { pushSignOfLife } from "../adapters/origin/signs-of-life.ts";
import { readSessionState, type SessionState, writeSessionState } from "../adapters/working-copy/session-state.ts";
import { type Attribution, isPerson } from "../domain/attribution.ts";
import type { BriefValues } from "../domain/brief.ts";
import { ATTRIBUTION_LIFTED, type Config } from "../domain/config.ts";
import { hasWipSegment } from "../domain/push/wip-guard.ts";
import { asRefusal, ifRefused, refusal } from "../domain/refusal.ts";
import { startChecklist } from "./checklist.ts";
import { detectSession, readReservationStatus, sessionOf } from "./detect.ts";
import { tryLogin } from "./machine/git-login.ts";
import { installSessionHooks } from "./machine/hooks.ts";
import { checkEnvironment } from "./machine/set-up.ts";

export interface BeginResult {
  readonly session: SessionState;
  readonly notes: readonly string[];
}

export async function begin(root: string, values: BriefValues): Promise<BeginResult> {
  const setUp = await detectSession(root, values);
  if (!setUp.connector)
    throw refusal("wrong-place", {
      connector: values.connector ? `the connector ${values.connector}` : "any one connector",
    });
  const session = sessionOf(setUp, setUp.connector, values);
  const isReused = !setUp.begun && (await readSessionState(root)) !== undefined;
  // Kept before any further check, so that a session that stops here can still report why.
  await writeSessionState(root, session);
  try {
    return await prepareSession(root, session, setUp.project.config, setUp.connector, isReused);
  } catch (error) {
    const { blame } = asRefusal(error).reason;
    await writeSessionState(root, { ...session, isUnfit: blame === "host" || blame === "machine" });
    throw error;
  }
}

async function prepareSession(
  root: string,
  named: SessionState,
  config: Config,
  connector: Connector,
  isReused: boolean,
): Promise<BeginResult> {
  const missingTools = await requireFitMachine(root, config);
  await installSessionHooks(root, config, connector);
  const checkout = await openCheckout(root);
  const origin = await fetchOrigin(checkout);
  if ((await readReservationStatus(root, origin, named)).isLost)
    throw refusal("reservation-lost", { item: named.item });
  const hostBranch = named.hostBranch ?? (await findHostBranch(root, origin));
  await goToBranch(checkout, origin, named, isReused);
  if (named.attempt && !named.base) {
    const pushed = await pushSignOfLife(checkout, named.item, named.branch, named.attempt).catch(ifRefused());
    // A host that refuses only this push still takes the work, or else the report.
    const complaint = pushed ? undefined : await tryLogin(root);
    if (complaint) throw refusal("session-cannot-push", {}, complaint);
  }
  const session = { ...named, hostBranch, base: named.base ?? origin.base, isUnfit: false };
  await writeSessionState(root, session);
  const notes = [...missingTools, ...(await startChecklist(checkout, origin, session))];
  return { session, notes: [...notes, ...(config.attribution === "any" ? [ATTRIBUTION_LIFTED] : [])] };
}

/** Refuses a machine on which no work could be checked or committed. Gives a line for each lesser lack. */
export async function requireFitMachine(root: string, config: Config): Promise<string[]> {
  const missingTools = await checkEnvironment(root, config);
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

/** Keeps the commits that the session has made, here or on an earlier clone. A clone that is used again may hold an earlier attempt's. */
async function goToBranch(
  { root }: Checkout,
  origin: Origin,
  { branch, base }: SessionState,
  isReused: boolean,
): Promise<void> {
  const isOwn = base !== undefined || (!isReused && (await git(root, ["branch", "--show-current"])) === branch);
  const [local, pushed] = [isOwn && (await resolveCommit(root, `refs/heads/${branch}`)), origin.branches.get(branch)];
  const isBehind = local && pushed && (await isAncestor(root, local, pushed));
  const target = local && !isBehind ? [branch] : ["--no-track", "-C", branch, pushed ?? origin.base];
  await git(root, ["switch", "--ignore-other-worktrees", ...target]);
}

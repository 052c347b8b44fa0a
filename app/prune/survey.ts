import { realpath } from "node:fs/promises";
import { plannedSession, sessionStatus } from "../../activities/hand-off/session.ts";
import { type Checkout, openCheckout } from "../../adapters/git/checkout.ts";
import { git } from "../../adapters/git/git.ts";
import { resolveCommit } from "../../adapters/git/history.ts";
import { hasUncommittedChanges } from "../../adapters/git/status.ts";
import { bytesIn, filesLeftBy, gateLeftovers, hasSessionClone } from "../../adapters/home/leftovers.ts";
import { type ItemRequest, requestsFor } from "../../adapters/home/requests.ts";
import { deliveredPath, isOfTrial, listTrials, type Trial, trialBranch } from "../../adapters/home/trials.ts";
import { editFolder, filesOfEdit, isSpent, readEditAt } from "../../adapters/landing/edits.ts";
import { ifMissing, readText } from "../../adapters/system/files.ts";
import type { ItemId } from "../../domain/ids.ts";
import { findRunAtWork } from "../follow.ts";
import { type HandOff, requireHandOffs } from "../rows/hand-offs.ts";
import { newestShip } from "../rows/ships.ts";

const ITEM_KINDS = ["send", "collect", "ship", "evidence"] as const;

/** Files that go, or stay, together. */
export interface PruneCandidate {
  readonly what: string;
  readonly paths: readonly string[];
  readonly bytes: number;
  /** Why it stays; null for one that may go. */
  readonly why: string | null;
}

/** None where there are no files. */
async function candidateOf(what: string, paths: readonly string[], why: string | null): Promise<PruneCandidate[]> {
  return paths.length > 0 ? [{ what, paths, bytes: await bytesIn(paths), why }] : [];
}

/** What this repository's hand-offs left, and the items that are done with. It refuses if either source cannot be read. */
export async function surveyHandOffs(
  checkout: Checkout,
): Promise<{ candidates: PruneCandidate[]; finished: ItemId[]; unfinished: ItemId[] }> {
  // Listed first, so that a request made during the survey is never among them.
  const requests = (await requestsFor("all", ITEM_KINDS)).filter(({ originKey }) => originKey === checkout.originKey);
  const handOffs = await requireHandOffs(checkout);
  const candidates: PruneCandidate[] = [];
  const finished: ItemId[] = [];
  for (const handOff of handOffs) {
    const { item } = handOff.row;
    const own = requests.filter((request) => request.item === item);
    const why = await whyKeep(checkout, handOff, own);
    if (!why) finished.push(item);
    candidates.push(
      ...(await candidateOf(`clones and logs of ${item}`, (await Promise.all(own.map(filesLeftBy))).flat(), why)),
    );
    const edit = await readEditAt(editFolder(checkout, item));
    if (edit)
      candidates.push(
        ...(await candidateOf(
          `the edit of ${item}`,
          await filesOfEdit(edit),
          why ?? ((await isSpent(edit)) ? null : "it has changes of yours"),
        )),
      );
  }
  return {
    candidates,
    finished,
    unfinished: handOffs.map(({ row }) => row.item).filter((item) => !finished.includes(item)),
  };
}

async function whyKeep(checkout: Checkout, { row, remote }: HandOff, own: ItemRequest[]): Promise<string | null> {
  if (row.state !== "landed" && row.state !== "dropped") return `it has not landed (${row.state})`;
  return (
    (own.length > 0 ? await whyBusy(checkout, row.item, own) : null) ?? (remote?.reservation ? "it is reserved" : null)
  );
}

async function whyBusy(checkout: Checkout, item: ItemId, own: readonly ItemRequest[]): Promise<string | null> {
  if ((await findRunAtWork(checkout, item)) || (await newestShip(checkout, item))?.isOpen)
    return "its workflow is running";
  return (await Promise.all(own.map(isAgentRunning))).includes(true) ? "its agent is still running" : null;
}

export async function surveyTrials(root: string): Promise<PruneCandidate[]> {
  const requests = await requestsFor("all", ITEM_KINDS);
  const candidates: PruneCandidate[] = [];
  for (const trial of await listTrials()) {
    const own = requests.filter((request) => isOfTrial(request, trial));
    const why =
      (await whyUnfetched(trial, own, root)) ?? (await whyBusy(await openCheckout(trial.root), trial.item, own));
    const paths = [trial.folder, ...(await Promise.all(own.map(filesLeftBy))).flat()];
    candidates.push(...(await candidateOf(`trial ${trial.name}`, paths, why)));
  }
  return candidates;
}

export async function surveyCaches(why: string | null): Promise<PruneCandidate[]> {
  return candidateOf("the gates' caches and leftovers", await gateLeftovers(), why);
}

/** An agent on this computer can outlive its hand-off. Only such a session has a clone, so no host is asked. */
async function isAgentRunning(request: ItemRequest): Promise<boolean> {
  if (request.kind !== "send" || !(await hasSessionClone(request))) return false;
  const planned = await plannedSession(request).catch(() => undefined);
  return planned !== undefined && (await sessionStatus(planned)).state === "running";
}

/** Why the trial may be the only copy of some work; null once a branch of the repository at `root` has all of it. */
async function whyUnfetched(trial: Trial, requests: readonly ItemRequest[], root: string): Promise<string | null> {
  const result = await resolveCommit(trial.root, `refs/heads/${trialBranch(trial)}`).catch(() => undefined);
  const isElsewhere = root !== (await realpath(trial.root).catch(ifMissing));
  const isFetched =
    result &&
    isElsewhere &&
    (await resolveCommit(root, result)) &&
    (await git(root, ["for-each-ref", "--count=1", `--contains=${result}`, "refs/heads", "refs/remotes"]));
  if (!isFetched) return "no branch of this repository has its result";
  const deliveredAt = (await readText(deliveredPath(trial))) ?? "";
  if (requests.some(({ createdAt }) => createdAt > deliveredAt)) return "it has an attempt newer than its result";
  return (await hasUncommittedChanges(trial.root)) ? "its checkout has uncommitted changes" : null;
}

import type { Checkout } from "../../adapters/git/checkout.ts";
import { revList } from "../../adapters/git/commits.ts";
import type { Origin } from "../../adapters/git/fetch.ts";
import { changedPaths, forkPoint, rememberedBase } from "../../adapters/git/history.ts";
import { keepExisting } from "../../adapters/git/objects.ts";
import type { Replayed, Replayer } from "../../adapters/git/replay.ts";
import { replayBranch, replayCommits } from "../../adapters/git/replay.ts";
import { layFloor } from "../../adapters/landing/chains.ts";
import { knownBases } from "../../adapters/landing/dropped-commits.ts";
import { findFloor } from "../../adapters/landing/floors.ts";
import type { Build } from "../../adapters/landing/local-branch.ts";
import { readLandingTip } from "../../adapters/landing/local-branch.ts";
import { readBranchWork, requirePublishable } from "../../adapters/landing/own-work.ts";
import { commitsMissingFrom } from "../../adapters/landing/pushed-branch.ts";
import type { WorkRecord } from "../../adapters/landing/work-records.ts";
import { readWorkRecord, updateWorkRecord } from "../../adapters/landing/work-records.ts";
import { readPublishedProject } from "../../adapters/project/project.ts";
import type { Commit } from "../../domain/commit.ts";
import { noteOnMissingBlockers } from "../../domain/hand-off/notes.ts";
import type { CommitId } from "../../domain/ids.ts";
import type { WorkToCollect } from "./collect-rules.ts";
import { checkWorkCommits } from "./collect-rules.ts";

/** All that belongs on an item's landing branch, in the order in which it goes there. */
export interface GatheredWork {
  readonly handedBack: WorkToCollect;
  /** A branch with commits of the person's, which the session's work continues. */
  readonly earlier: CommitId | undefined;
  /** What the work goes on: the default branch, with the work of any blockers that the session began from. */
  readonly floor: CommitId;
  readonly earlierFloor: CommitId | undefined;
  /** The session's commits that are new, each of which keeps the rules. */
  readonly work: readonly Commit[];
  /** What had to be done to make them fit. */
  readonly notes: readonly string[];
  /** What the person has committed on other work since the session was sent. */
  readonly later: readonly Commit[];
  /** All of the person's commits among these. */
  readonly own: readonly Commit[];
  /** The paths that the person has changed themselves, or whose change they have let through before. */
  readonly approved: ReadonlySet<string>;
  readonly build: Omit<Build, "commit">;
}

export async function gatherWork(
  checkout: Checkout,
  origin: Origin,
  asked: Pick<WorkToCollect, "item" | "branch" | "tip" | "allowToolingChanges" | "salvage" | "adopt">,
  pushed?: CommitId,
): Promise<GatheredWork> {
  const { root } = checkout;
  const { base } = origin;
  const { item, tip } = asked;
  const { config } = await readPublishedProject(root, origin);
  const earlierBases = [
    ...(await knownBases(checkout, item, base)),
    ...(await rememberedBase(root, origin, tip, item)),
  ];
  const handedBack = { ...asked, base, earlierBases, config };

  const [local, record] = await Promise.all([readLandingTip(root, item), readWorkRecord(checkout, item)]);
  const ownOn = async (commit: CommitId | undefined): Promise<readonly Commit[]> => {
    const own = commit ? (await readBranchWork(checkout, base, item, commit)).own : [];
    return commit && own.length > 0 ? among(root, own, [commit, "--not", base, ...earlierBases]) : [];
  };
  const onBranch = await ownOn(local);
  const taken = await lastTaken(root, record, tip, base);
  const earlier = taken?.into ?? (taken && onBranch.length > 0 ? local : undefined);
  const known = [pushed, record.sentAt].flatMap((commit) => commit ?? []);
  const later =
    local && earlier !== local && onBranch.length > 0
      ? await among(root, onBranch, ["--no-merges", local, "--not", base, ...known])
      : [];
  const own = [...(earlier === local ? onBranch : await ownOn(earlier)), ...later];
  await requirePublishable(root, base, config, item, own);

  const sentOn = await findFloor(checkout, base, item, tip);
  const earlierFloor = earlier && (await findFloor(checkout, base, item, earlier));
  const floor = await layFloor(checkout, origin, item, pushed ? [] : ((sentOn ?? earlierFloor)?.on ?? []));
  const { work, notes } = await checkWorkCommits(
    root,
    handedBack,
    [pushed, earlier && taken?.commit, sentOn?.commit].flatMap((commit) => commit ?? []),
  );
  const before = earlier ? await changedPaths(root, await forkPoint(root, base, earlier), earlier) : [];
  return {
    handedBack,
    earlier,
    floor: floor.commit,
    earlierFloor: earlierFloor?.commit,
    work,
    notes: [...notes, ...(floor.without.length > 0 ? [noteOnMissingBlockers(floor.without)] : [])],
    later,
    own,
    approved: new Set([...before, ...later.flatMap(({ paths }) => paths)]),
    build: { replaces: onBranch.length > 0 ? local : undefined, taken: [{ commit: tip }] },
  };
}

async function among(root: string, commits: readonly Commit[], range: readonly string[]): Promise<Commit[]> {
  const wanted = new Set((await revList(root, ["--ignore-missing", ...range])).flat());
  return commits.filter(({ id }) => wanted.has(id));
}

/** The newest commit of the session's branch whose work this repository has already. */
async function lastTaken(
  root: string,
  { taken }: WorkRecord,
  tip: CommitId,
  base: CommitId,
): Promise<WorkRecord["taken"][number] | undefined> {
  if (taken.length === 0) return undefined;
  const usable = await keepExisting(root, taken, ({ commit, into }) => into ?? commit);
  const chain = (await revList(root, ["--first-parent", tip, `^${base}`])).flat();
  return chain.flatMap((id) => usable.findLast(({ commit }) => commit === id) ?? [])[0];
}

/** Puts the work on `onto`. Given `pushed`, commits that it has under any id are left out. */
export async function assembleWork(
  replayer: Replayer,
  onto: CommitId,
  { earlier, earlierFloor, work, later }: GatheredWork,
  isPushed = false,
): Promise<Replayed> {
  const first = await replayBranch(replayer, onto, earlier ?? onto, earlierFloor);
  if (first.conflict) return first;
  const picks = isPushed ? await commitsMissingFrom(replayer.root, onto, work) : work;
  const rest = await replayCommits(replayer, first.head, [...picks, ...later]);
  return { ...rest, merge: first.merge, copies: new Map([...first.copies, ...rest.copies]) };
}

/** Notes which of the new commits are the person's. A merge that keeps theirs is one. */
export async function recordOwnCopies(
  checkout: Checkout,
  { handedBack, own }: GatheredWork,
  { copies, merge }: Replayed,
): Promise<void> {
  const ids = [...own.flatMap(({ id }) => copies.get(id) ?? []), ...(merge ? [merge] : [])];
  if (ids.length > 0)
    await updateWorkRecord(checkout, handedBack.item, (record) => ({ own: [...new Set([...record.own, ...ids])] }));
}

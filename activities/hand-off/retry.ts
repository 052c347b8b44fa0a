import { loadEmbargo } from "../../adapters/embargo/store.ts";
import { maskAdmitted } from "../../adapters/gates/admitted.ts";
import { withoutGateFolder } from "../../adapters/gates/short-path.ts";
import { type Checkout, openCheckout } from "../../adapters/git/checkout.ts";
import { fetchOrigin, type Origin } from "../../adapters/git/fetch.ts";
import { forkPoint, isAncestor, resolveCommit } from "../../adapters/git/history.ts";
import { mergeConflicts } from "../../adapters/git/merge.ts";
import { attemptFiles, lastLaunches, requireAttempt } from "../../adapters/home/attempts.ts";
import { withTurnsLock } from "../../adapters/home/drains.ts";
import { homePath } from "../../adapters/home/home.ts";
import { journal, readStoredReason } from "../../adapters/home/request-files.ts";
import { recordRequest } from "../../adapters/home/requests.ts";
import { conflictsOnFloor, readChain, startOnBlockers } from "../../adapters/landing/chains.ts";
import { hasDroppedCommits } from "../../adapters/landing/dropped-commits.ts";
import { findFloor } from "../../adapters/landing/floors.ts";
import { markSent, readBranchWork, startingPoint } from "../../adapters/landing/own-work.ts";
import { readWorkRecord } from "../../adapters/landing/work-records.ts";
import type { WorkBranch } from "../../adapters/origin/reports.ts";
import { readReservationTip } from "../../adapters/origin/reservation-tips.ts";
import { readProjectAt } from "../../adapters/project/project.ts";
import { maskText } from "../../adapters/scan/text.ts";
import { parseWipBranch } from "../../domain/branches.ts";
import type { Landing } from "../../domain/hand-off/progress.ts";
import type { SendRequest } from "../../domain/hand-off/request.ts";
import { type CommitId, type ItemId, isThrowaway, type RequestId } from "../../domain/ids.ts";
import { reportPath } from "../../domain/paths.ts";
import type { Reason } from "../../domain/refusal.ts";
import type { Report } from "../../domain/report.ts";
import { endingOfWork } from "../../domain/reservation.ts";
import { paragraphs, pluralise } from "../../domain/text.ts";
import { awaitFigures, readAllowance } from "./budget.ts";

interface EarlierAttempt {
  readonly number: number;
  /** With its detail. */
  readonly reason: Reason | null;
  readonly report: Report | undefined;
  readonly tip: CommitId | undefined;
  readonly landing: (Pick<Landing, "commit"> & Partial<Pick<Landing, "worktree">>) | null;
  /** Its work as a straight line of commits, where that could not be put on the default branch. */
  readonly handedBack?: CommitId;
  /** What was said of its pull request, a line each. */
  readonly feedback?: readonly string[];
}

const REPORT_EXCERPT_CHARACTERS = 4000;
const MOST_CONFLICTS = 50;

/** Where the next attempt starts, and what its brief says of this one. */
export async function retryAfter(
  checkout: Checkout,
  item: ItemId,
  origin: Pick<Origin, "base" | "defaultBranch"> & Partial<Origin>,
  earlier: EarlierAttempt,
): Promise<NonNullable<SendRequest["retry"]>> {
  const [{ root }, { base }] = [checkout, origin];
  const { reason, report, tip, handedBack, landing, feedback = [] } = earlier;
  const built = landing && (await resolveCommit(root, landing.commit));
  const blockers = (await readWorkRecord(checkout, item)).floors?.at(-1)?.on;
  const today = blockers && (await fetchOrigin(checkout));
  const chain = today && built ? await readChain(checkout, today, item, built) : undefined;
  const stack = today && (await startOnBlockers(checkout, today, item, blockers));
  const conflicts = !built
    ? []
    : today && chain
      ? await conflictsOnFloor(checkout, today, built, chain.floor)
      : await mergeConflicts(root, base, built);
  const isUsable =
    built &&
    !chain?.reason &&
    conflicts.length === 0 &&
    !(await isAncestor(root, built, base)) &&
    !(await hasDroppedCommits(checkout, item, built, origin));
  const from = isUsable ? await startingPoint(checkout, base, item, built, reason?.code === "breaks-gates") : null;
  // Work that cannot be built on is still there to be carried over, the person's own changes included.
  const hasOwn = built && !from && (await readBranchWork(checkout, base, item, built)).own.length > 0;
  const carried = hasOwn
    ? await startingPoint(checkout, base, item, built)
    : (handedBack ?? (conflicts.length > 0 || chain?.reason ? (built ?? undefined) : undefined));
  const floor = carried && (await findFloor(checkout, base, item, carried));
  const range = carried && `${floor?.commit ?? (await forkPoint(root, base, carried))}..${carried}`;
  const isOnOrigin = tip && [...(origin.branches ?? [])].some(([name, at]) => at === tip && parseWipBranch(name));
  await markSent(checkout, item);
  const conflicted = conflicts.slice(0, MOST_CONFLICTS).map((path) => `conflict in ${path}`);
  if (conflicts.length > MOST_CONFLICTS) conflicted.push(`and ${conflicts.length - MOST_CONFLICTS} more`);
  const account = paragraphs([
    from
      ? "Your branch starts with the earlier attempt's work. Mend it with new commits."
      : `Your branch starts again from the ${stack ? "work of its blockers" : "default branch"}.`,
    !from &&
      !carried &&
      isOnOrigin &&
      `The earlier work is in the history of commit ${tip}. Reuse what is good in it, but do not merge it.`,
    range &&
      `Do not solve the task again. Carry the earlier work over${hasOwn ? ", with the sender's own changes" : ""}: run \`git cherry-pick ${range}\`, resolve each conflict so that both sides keep their meaning, and go on with \`git cherry-pick --continue\`.`,
    reason && `What went wrong: ${await maskAdmitted(root, reason.message.replace(/ Its log is .*/, ""))}`,
    conflicts.length > 0 && `The earlier work conflicts with today's default branch.\n${conflicted.join("\n")}`,
    feedback.length > 0 &&
      `From its reviews and checks:\n${await maskAdmitted(root, feedback.map((line) => `- ${line}`).join("\n"))}`,
    report && `Its report:\n${excerptOf(report, isOnOrigin ? tip : undefined)}`,
  ]);
  const ownPaths: [string | undefined, string][] = [
    [landing?.worktree, "."],
    [homePath(), "<abcd's home>"],
    [root, "."],
  ];
  const withoutPaths = ownPaths.reduce((text, [path, name]) => (path ? text.replaceAll(path, name) : text), account);
  return {
    number: earlier.number + 1,
    from: from ?? stack?.from ?? null,
    carried,
    stackedOn: stack?.on,
    whatWentWrong: await maskText(withoutGateFolder(withoutPaths), await loadEmbargo(root, base)),
  };
}

function excerptOf({ item, body, channel }: Report, tip: CommitId | undefined): string {
  const characters = [...body];
  const rest = characters.length - REPORT_EXCERPT_CHARACTERS;
  if (rest <= 0) return body;
  const whole = tip && channel === "branch" ? ` Read it whole with \`git show ${tip}:${reportPath(item)}\`.` : "";
  return `${characters.slice(0, REPORT_EXCERPT_CHARACTERS).join("")}\n[The report is cut short here: ${pluralise(rest, "more character")}.${whole}]`;
}

/** For an item that is sent afresh, as by a drain: what its brief says of the session before, if there was one. */
export async function accountOfLastAttempt(
  checkout: Checkout,
  item: ItemId,
  origin: Origin,
  branch: WorkBranch | undefined,
): Promise<string | undefined> {
  const last = (await lastLaunches(checkout, [item])).get(item);
  const report = branch?.found?.report;
  if (report?.blame || (!last && !branch)) return undefined;
  const reason = last && !report ? ((await readStoredReason(last.id, "session-ended")) ?? null) : null;
  const earlier = { number: 1, reason, report, tip: branch?.tip, landing: null };
  const { whatWentWrong } = await retryAfter(checkout, item, origin, earlier);
  const ending = endingOfWork(
    await readReservationTip(checkout.root, origin, item),
    branch?.found?.id,
    branch !== undefined,
  );
  const why = ending?.is === "dropped" && ending.why ? ` The reason given: ${ending.why}` : "";
  const outcome =
    ending?.is === "dropped"
      ? `Its work was dropped.${why}`
      : !report
        ? "It sent no report."
        : report.state === "stopped"
          ? "It stopped without finishing."
          : "It handed its work back, and the item is open again.";
  return `Another session has worked on this item. ${outcome}\n\n${whatWentWrong}`;
}

/** Records the next attempt, if `maxAttempts` allows one and this one failed a gate that passes on the base. */
export async function nextAttempt(request: SendRequest): Promise<RequestId | null> {
  const { id, item, note, confirmedText, allowToolingChanges, drain } = request;
  const [{ plan, landing }, reason] = await Promise.all([
    requireAttempt(id, "plan"),
    readStoredReason(id, "gate-failed"),
  ]);
  const { config } = await readProjectAt(request.checkout, plan.base);
  const number = request.retry?.number ?? 1;
  if (!reason || !landing || number >= config.maxAttempts || isThrowaway(item)) return null;
  const checkout = await openCheckout(request.checkout);
  const earlier = { number, reason, report: undefined, tip: undefined, landing };

  async function record(): Promise<RequestId | null> {
    // However often this runs, one attempt has one successor.
    const known = await attemptFiles.read(id, "next");
    if (known) return known.request;
    const allowance = await readAllowance(drain);
    if (allowance.is !== "go") {
      await journal(id, "The drain's budget allows no other attempt.");
      return null;
    }
    const retry = await retryAfter(checkout, item, plan, earlier);
    const kept = { item, note, confirmedText, allowToolingChanges, drain, maxUsd: allowance.maxUsd };
    const next = await recordRequest<SendRequest>(checkout, {
      kind: "send",
      ...kept,
      connector: plan.connector,
      retry,
    });
    await attemptFiles.create(id, "next", { request: next.id });
    return (await attemptFiles.require(id, "next")).request;
  }
  await awaitFigures(drain);
  // The drain must not spend the same money meanwhile.
  return drain && request.maxUsd !== undefined ? withTurnsLock(drain, record) : record();
}

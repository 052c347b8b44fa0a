import { join } from "node:path";
import { type Checkout, openCheckout } from "../../adapters/git/checkout.ts";
import { fetchOrigin, type Origin } from "../../adapters/git/fetch.ts";
import { rememberClaim } from "../../adapters/home/drains.ts";
import { clonesFolder } from "../../adapters/home/home.ts";
import { workPath } from "../../adapters/home/request-files.ts";
import { recordRequest } from "../../adapters/home/requests.ts";
import { launchClone, refreshLaunchClone } from "../../adapters/hosts/launch-clone.ts";
import { startOnBlockers } from "../../adapters/landing/chains.ts";
import { claimReservation, releaseReservation } from "../../adapters/origin/reservations.ts";
import { logTail, writePrivate } from "../../adapters/system/files.ts";
import { endLeftoverCommand, runLogged } from "../../adapters/system/run-logged.ts";
import { environment } from "../../adapters/system/scope.ts";
import { planDrain } from "../../adapters/trackers/drain-plan.ts";
import { trackerOf } from "../../adapters/trackers/registry.ts";
import { isSetUpFault } from "../../domain/drain/outcomes.ts";
import { waitFor } from "../../domain/drain/overlap.ts";
import { type Judgement, judgementOf, type TurnResult } from "../../domain/drain/progress.ts";
import type { DrainRequest, SendRequest } from "../../domain/hand-off/request.ts";
import type { CommitId, ItemId, RequestId } from "../../domain/ids.ts";
import { isRefusal, isTransient, type Refusal } from "../../domain/refusal.ts";
import { LONGEST_LEASE_MS } from "../../domain/reservation.ts";
import { requireNoWorkWaiting, requireSendable, type Sendable } from "../hand-off/sendable.ts";
import { type DrainClaims, readLiveWork, reasonToPassOver } from "./holds.ts";

/** Ends a claim from inside its conditions, with what becomes of the issue instead. */
class HeldBack extends Error {
  readonly taking: TurnResult;

  constructor(taking: TurnResult) {
    super(taking.is);
    this.taking = taking;
  }
}

interface Terms extends DrainClaims {
  /** The blockers that it may be sent on top of. */
  readonly passed: readonly ItemId[];
  readonly maxUsd: number | undefined;
}

/** Decides on one issue, as it and the rule stand now. It throws for the set-up's fault, and for one that may pass. */
export async function takeIssue(request: DrainRequest, item: ItemId, terms: Terms): Promise<TurnResult> {
  try {
    return await reserveAndJudge(request, item, terms);
  } catch (error) {
    if (error instanceof HeldBack) return error.taking;
    if (!isIssueRefusal(error)) throw error;
    return { is: "passed-over", item, why: error.reason.message };
  }
}

/** A refusal of this one issue, which another try would only repeat. */
function isIssueRefusal(error: unknown): error is Refusal {
  return isRefusal(error) && !isSetUpFault(error.reason) && !isTransient(error.reason);
}

async function reserveAndJudge(
  { id, checkout: root, connector }: DrainRequest,
  item: ItemId,
  terms: Terms,
): Promise<TurnResult> {
  const checkout = await openCheckout(root);
  const judged = await fetchOrigin(checkout);
  const plan = await planDrain(checkout, judged, item, terms.passed);
  const [now] = plan.dispositions;
  if (now?.outcome !== "eligible") return { is: "passed-over", item, why: now?.reason ?? "It is no longer open." };
  // A maintainer's label and remedy are the confirmation that an outsider's issue needs.
  const confirmedText = trackerOf(item).pinText && (await plan.readItems([item]))[0]?.record;
  const stack =
    now.after &&
    (await startOnBlockers(
      checkout,
      judged,
      item,
      now.after.map((blocker) => ({ item: blocker })),
    ));
  const draft = {
    kind: "send",
    item,
    connector,
    allowToolingChanges: false,
    drain: id,
    confirmedText,
    stack,
    maxUsd: terms.maxUsd,
  } as const;
  const sendable = await requireSendable(checkout, draft);
  if (sendable.origin.base !== judged.base) {
    const [again] = (await planDrain(checkout, sendable.origin, item, terms.passed)).dispositions;
    if (again?.outcome !== "eligible") return { is: "passed-over", item, why: "Its record changed just then." };
  }
  const { footprint, record } = sendable.item;
  const require = async (origin: Origin): Promise<void> => {
    await requireNoWorkWaiting(checkout, origin, item, true);
    const live = await readLiveWork(root, origin);
    const hold = await reasonToPassOver(root, origin, sendable.item, live, terms);
    if (hold) throw new HeldBack({ is: "passed-over", item, why: hold.why });
    const waiting = waitFor(item, footprint, live, new Date());
    if (waiting) throw new HeldBack(waiting);
  };
  const remember = (commit: CommitId): Promise<void> => rememberClaim(id, item, commit);
  await claimReservation(checkout, { item, footprint, leaseMs: LONGEST_LEASE_MS, require, remember });

  const judgement = await askJudge(id, checkout, sendable).catch((error: unknown) => {
    if (!isIssueRefusal(error)) throw error;
    return undefined;
  });
  if (judgement === "take")
    return {
      is: "sent",
      item,
      request: (await recordRequest<SendRequest>(checkout, { ...draft, judgedRecord: record })).id,
    };
  await releaseReservation(checkout, { item, record, handBack: judgement });
  if (judgement)
    return {
      is: "handed-back",
      item,
      why: `The judge found it ${judgement}, so drains leave it until its record changes.`,
    };
  return {
    is: "judge-failed",
    item,
    why: `The judge failed, or gave no valid answer. Its output is in ${workPath(id, "judge")}`,
  };
}

const JUDGE_TIMEOUT_MS = 5 * 60_000;

/** Asks the repository's judge, if it has one, about an issue that the fields made eligible. Undefined is no answer. */
async function askJudge(
  drain: RequestId,
  checkout: Checkout,
  { origin, project, item }: Sendable,
): Promise<Judgement | undefined> {
  const command = project.config.drain.judge;
  if (!command) return "take";
  // Origin's copy of the judge runs, never the working tree's. It has its own clone, since each launch cleans the other.
  const setting = {
    checkout,
    defaultBranch: origin.defaultBranch,
    clones: join(await clonesFolder(checkout.root, origin.base), "judge"),
  };
  await refreshLaunchClone(setting);
  const [stdinFile, log, errorLog] = ["json", "out", "log"].map((kind) =>
    workPath(drain, "judge", `${item.id}.${kind}`),
  ) as [string, string, string];
  const { id, title, text, source } = item;
  await writePrivate(stdinFile, JSON.stringify({ id, title, text, path: "path" in source ? source.path : null }));
  const processFile = workPath(drain, "judge", "process.json");
  await endLeftoverCommand(processFile);
  const inClone = { clone: launchClone(setting), env: environment(), wrapper: [], processFile };
  const { failure } = await runLogged({ run: command, timeout: JUDGE_TIMEOUT_MS }, inClone, log, {
    stdinFile,
    errorLog,
  });
  return judgementOf(!failure, await logTail(log));
}

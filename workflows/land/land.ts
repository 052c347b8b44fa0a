import { CancellationScope, isCancellation } from "@temporalio/workflow";
import type { Delivery } from "../../domain/hand-off/request.ts";
import type { RequestId } from "../../domain/ids.ts";
import { type LandProgress, landDetails, MOST_LAND_ROUNDS } from "../../domain/land/progress.ts";
import { sift } from "../../domain/land/sift.ts";
import { reasonFor } from "../../domain/refusal.ts";
import { PUSH_DEADLINE_MS } from "../../domain/ship/progress.ts";
import { formatDuration } from "../../domain/text.ts";
import { reasonOf } from "../activity-policy.ts";
import type { LandInput } from "../contract.ts";
import { firstLandProgress, PUSHED_SIGNAL } from "../contract.ts";
import type { Status } from "../status.ts";
import { exposeStatus } from "../status.ts";
import { waitForSignalOrDeadline } from "../wait-for-signal.ts";
import {
  announceLanded,
  checkStack,
  offerStack,
  openStackPull,
  planLand,
  readStackPush,
  refuseBusyOrigin,
  refuseRedBase,
  setAside,
  stackItems,
} from "./steps.ts";

const PUSH = { what: "the push", signal: PUSHED_SIGNAL };

type LandStatus = Status<LandProgress>;
type LandEnding = Partial<LandProgress> & Pick<LandProgress, "state">;

/** Stacks work that has passed, checks the stack, and offers, pushes or proposes it. */
export async function land(input: LandInput): Promise<LandProgress> {
  const status = exposeStatus(firstLandProgress(input), { describe: landDetails });
  return status.update(await story(input.request, status).catch((error: unknown) => endedEarly(error, status)));
}

async function story(request: RequestId, status: LandStatus): Promise<LandEnding> {
  for (let round = 1; ; round++) {
    status.update({ state: "stacking", round });
    const { items, delivery } = await planLand(request);

    status.update({ state: "checking" });
    const sound = await sift(items, {
      stack: (some) => stackItems(request, some),
      check: (some, how) => checkStack(request, some, how),
      setAside: (culprit, partners) => setAside(request, culprit, partners),
    });
    if (!sound) await refuseRedBase(request);
    if (!(await offerStack(request))) return { state: "nothing" };
    if (delivery === "branch") return { state: "ready" };

    // The person's terminal pushes, since a key or a hook may need them.
    status.update({ state: "pushing" });
    const push = await awaitPush(request);
    if (!push)
      return { state: "ready", reason: reasonFor("land-not-pushed", { deadline: formatDuration(PUSH_DEADLINE_MS) }) };
    if (push === "pushed") return CancellationScope.nonCancellable(() => finish(request, status, delivery));
    if (round === MOST_LAND_ROUNDS) await refuseBusyOrigin(request);
  }
}

/** A land that is cancelled looks once more, since its verb may have died just after the push. */
function awaitPush(request: RequestId): Promise<"pushed" | "moved" | null> {
  const look = (): ReturnType<typeof readStackPush> => readStackPush(request);
  return waitForSignalOrDeadline(PUSH, new Date(Date.now() + PUSH_DEADLINE_MS), look).catch(async (error: unknown) => {
    if (isCancellation(error) && (await CancellationScope.nonCancellable(look)) === "pushed") return "pushed" as const;
    throw error;
  });
}

async function finish(request: RequestId, status: LandStatus, delivery: Delivery): Promise<LandEnding> {
  status.update({ state: "finishing" });
  if (delivery === "pull-request") return { state: "opened", pull: await openStackPull(request) };
  const failure = await announceLanded(request).then(() => undefined, reasonOf);
  return {
    state: "pushed",
    notes: failure ? [`Other machines may not see that all of it has landed: ${failure.message}`] : [],
  };
}

/** The ending for a refusal, a fault that outlasted its retries, or a cancellation. */
function endedEarly(error: unknown, { current: { state } }: LandStatus): LandEnding {
  const reason = isCancellation(error) ? reasonFor("land-ended", {}) : reasonOf(error);
  return { state: state === "pushing" || state === "finishing" ? "ready" : "nothing", reason };
}

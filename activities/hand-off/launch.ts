import { loadEmbargo } from "../../adapters/embargo/store.ts";
import { fetchOrigin } from "../../adapters/git/fetch.ts";
import { fastForwardTo, pushOwn, tryDelete } from "../../adapters/git/own-commits.ts";
import { attemptFiles, requireAttempt } from "../../adapters/home/attempts.ts";
import { journal, workPath } from "../../adapters/home/request-files.ts";
import { probeWipPrefix } from "../../adapters/origin/probe.ts";
import { forgetTaken } from "../../adapters/origin/taken.ts";
import { writePrivate } from "../../adapters/system/files.ts";
import { environment, inScope } from "../../adapters/system/scope.ts";
import type { AttemptFiles } from "../../domain/hand-off/attempt.ts";
import type { Session } from "../../domain/hand-off/progress.ts";
import { type SendRequest, stackedOn, startOf } from "../../domain/hand-off/request.ts";
import type { CommitId } from "../../domain/ids.ts";
import { asRefusal, isRefusal, Refusal } from "../../domain/refusal.ts";
import { oneLine } from "../../domain/text.ts";
import { checkedBrief } from "./sendable.ts";
import { type PlannedSession, plannedSession } from "./session.ts";

/** Starts the session at most once, however often it runs. Null means that one may or may not have started. */
export async function launch(request: SendRequest): Promise<Session | null> {
  const { id } = request;
  const answer = await attemptFiles.withLock(
    id,
    "launch",
    async () => (await attemptFiles.read(id, "launch")) ?? launchFirstTime(request),
  );
  if (answer.refused) throw new Refusal(answer.refused.reason, answer.refused.detail);
  return answer.session ?? null;
}

async function launchFirstTime(request: SendRequest): Promise<AttemptFiles["launch"]> {
  const planned = await plannedSession(request);
  const briefFile = await writeBrief(request, planned);
  await probeWipPrefix(planned.context.checkout, request.item, planned.context.branch, request.id);
  await planned.driver.prepare(planned.context);
  const undoStart = await openBranch(request, planned);

  // From here on, a crash leaves the marker without an answer, and nothing launches again.
  const marker = { startedAt: new Date().toISOString() };
  if (!(await attemptFiles.create(request.id, "launch", marker))) return attemptFiles.require(request.id, "launch");
  // Out of the cancel signal's reach: a launch cut short loses its answer.
  const answer = { ...marker, ...(await inScope({ environment: environment() }, () => askHost(planned, briefFile))) };
  await attemptFiles.write(request.id, "launch", answer);
  if (answer.refused) await undoStart?.();
  else await forgetTaken(planned.context.checkout, [request.item]);
  return answer;
}

async function askHost(
  { driver, context }: PlannedSession,
  briefFile: string,
): Promise<Omit<AttemptFiles["launch"], "startedAt">> {
  try {
    const session = await driver.launch(context, briefFile);
    return session
      ? { session: { id: oneLine(session.id, 200), link: session.link && oneLine(session.link, 2000) } }
      : {};
  } catch (error) {
    if (isRefusal(error)) return { refused: { reason: error.reason, detail: error.detail } };
    await journal(context.attempt, `The host's answer was lost: ${asRefusal(error).detail}`);
    return {};
  }
}

async function writeBrief(request: SendRequest, { plan, project, driver }: PlannedSession): Promise<string> {
  const { id, item, note, retry } = request;

  const reservation = (await requireAttempt(id, "reservation")).reservation.commit;
  const whatWentWrong = retry?.whatWentWrong ?? plan.earlierAttempt;
  const facts = {
    ...plan,
    item,
    attempt: id,
    reservation,
    config: project.config,
    note,
    whatWentWrong,
    stackedOn: stackedOn(request),
    isTakenFromHost: driver.isTakenFromHost,
  };
  const { brief } = await checkedBrief(facts, plan.title, await loadEmbargo(request.checkout, plan.base));
  const file = workPath(id, "brief");
  await writePrivate(file, brief);
  return file;
}

/** A later attempt, or one on top of its blockers, opens with a start commit. Gives the way to put the earlier work back, should the host refuse. */
async function openBranch(
  request: SendRequest,
  { context, driver }: PlannedSession,
): Promise<(() => Promise<void>) | undefined> {
  const [{ item, retry }, { checkout, branch }] = [request, context];
  const origin = await fetchOrigin(checkout);
  const oldTip = origin.branches.get(branch);
  const base = startOf(request) ?? origin.base;
  const moveTo = async (to: CommitId, from: CommitId | undefined): Promise<CommitId> =>
    pushOwn(checkout, await fastForwardTo(checkout.root, item, to, from), branch);
  if (!oldTip && context.startBranch !== branch && !driver.needsBranch) return undefined;
  const start = await moveTo(base, retry?.carried ? await moveTo(retry.carried, oldTip) : oldTip);
  return async () =>
    void (await (oldTip ? moveTo(oldTip, start) : start === origin.base && tryDelete(checkout.root, branch, start)));
}

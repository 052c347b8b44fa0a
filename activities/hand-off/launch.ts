import type { Session } from "../../domain/hand-off/progress.ts";
import type { SendRequest } from "../../domain/hand-off/request.ts";
import type { CommitId } from "../../domain/ids.ts";
import { asRefusal, isRefusal, Refusal } from "../../domain/refusal.ts";
import { oneLine } from "../../domain/text.ts";
import { loadEmbargo } from "../embargo/store.ts";
import { pushOwn, startCommit } from "../git/bookkeeping.ts";
import { fetchOrigin } from "../git/fetch.ts";
import { isAncestor } from "../git/history.ts";
import { journal, requestPath } from "../home/requests.ts";
import { createOnce, writePrivate } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { environment, inScope } from "../system/scope.ts";
import { checkedBrief } from "./sendable.ts";
import { type PlannedSession, plannedSession } from "./session.ts";
import { readStep, requireStep, type StepFile, stepPath, writeStep } from "./step-files.ts";

/** Starts the session at most once, however often it runs. Null means that one may or may not have started. */
export async function launch(request: SendRequest): Promise<Session | null> {
  const { id } = request;
  const answer = await withLock(
    stepPath(id, "launch"),
    async () => (await readStep(id, "launch")) ?? launchFirstTime(request),
  );
  if (answer.refused) throw new Refusal(answer.refused.reason, answer.refused.detail);
  return answer.session ?? null;
}

async function launchFirstTime(request: SendRequest): Promise<StepFile<"launch">> {
  const planned = await plannedSession(request);
  const briefFile = await writeBrief(request, planned);
  await planned.driver.prepare(planned.context);
  const undoStart = await openBranch(request, planned);

  // From here on, a crash leaves the marker without an answer, and nothing launches again.
  const marker = { startedAt: new Date().toISOString() };
  if (!(await createOnce(stepPath(request.id, "launch"), JSON.stringify(marker))))
    return requireStep(request.id, "launch");
  // Out of the cancel signal's reach: a launch cut short loses its answer.
  const answer = { ...marker, ...(await inScope({ environment: environment() }, () => askHost(planned, briefFile))) };
  await writeStep(request.id, "launch", answer);
  if (answer.refused) await undoStart?.();
  return answer;
}

async function askHost(
  { driver, context }: PlannedSession,
  briefFile: string,
): Promise<Omit<StepFile<"launch">, "startedAt">> {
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

async function writeBrief(request: SendRequest, { plan, project }: PlannedSession): Promise<string> {
  const { id, item, note, retry } = request;
  const { title, source, connector, branch } = plan;
  const reservation = (await requireStep(id, "reservation")).commit;
  const facts = {
    item,
    title,
    source,
    connector,
    branch,
    attempt: id,
    reservation,
    config: project.config,
    note,
    whatWentWrong: retry?.whatWentWrong ?? plan.earlierAttempt,
  };
  const { brief } = await checkedBrief(facts, title, await loadEmbargo(request.checkout, plan.base));
  const file = requestPath(id, "brief.md");
  await writePrivate(file, brief);
  return file;
}

/** A later attempt opens with a start commit. Gives the way to put the earlier work back, should the host refuse. */
async function openBranch(
  { item, retry }: SendRequest,
  { context }: PlannedSession,
): Promise<(() => Promise<void>) | undefined> {
  const { checkout, branch } = context;
  const origin = await fetchOrigin(checkout);
  const oldTip = origin.branches.get(branch);
  const base = retry?.from ?? origin.base;
  const moveTo = async (to: CommitId, from: CommitId | undefined): Promise<CommitId> => {
    const commit =
      from && !(await isAncestor(checkout.root, from, to)) ? await startCommit(checkout.root, item, to, from) : to;
    await pushOwn(checkout, commit, branch);
    return commit;
  };
  if (!oldTip && !retry?.from) return undefined;
  const start = await moveTo(base, oldTip);
  return oldTip && (async () => void (await moveTo(oldTip, start)));
}

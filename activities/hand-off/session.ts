import { isDeepStrictEqual } from "node:util";
import { type Checkout, openCheckout } from "../../adapters/git/checkout.ts";
import { attemptFiles, readAttempt, requireAttempt } from "../../adapters/home/attempts.ts";
import type { Driver, SessionContext, SessionStatus } from "../../adapters/hosts/host.ts";
import { chooseConnector, type Project, readProjectAt } from "../../adapters/project/project.ts";
import { Exit } from "../../domain/exit.ts";
import { type AttemptFiles, hasSession, isPastDeadline } from "../../domain/hand-off/attempt.ts";
import type { Session } from "../../domain/hand-off/progress.ts";
import { type SendRequest, startOf } from "../../domain/hand-off/request.ts";
import { exitCodeOf, fullReason, type Refusal, refusal } from "../../domain/refusal.ts";
import { newerUsage } from "../../domain/usage.ts";

export interface PlannedSession {
  readonly plan: AttemptFiles["plan"];
  readonly project: Project;
  readonly driver: Driver;
  readonly context: SessionContext;
}

/** The connector as it was declared when the item was checked. */
export async function plannedSession(request: SendRequest, opened?: Checkout): Promise<PlannedSession> {
  const { plan } = await requireAttempt(request.id, "plan");
  const checkout = opened ?? (await openCheckout(request.checkout));
  const project = await readProjectAt(checkout.root, plan.base);
  const { branch, defaultBranch, clones } = plan;
  const context = {
    checkout,
    item: request.item,
    attempt: request.id,
    branch,
    defaultBranch,
    startBranch: startOf(request) || request.retry?.carried ? branch : defaultBranch,
    clones,
    maxUsd: request.maxUsd,
  };
  return { plan, project, driver: chooseConnector(project, plan.connector).driver, context };
}

/** The attempt's session. One whose launch named none is looked for, where the host allows. */
export async function findSession({
  driver,
  context,
}: Pick<PlannedSession, "driver" | "context">): Promise<Session | undefined> {
  const { launch } = await readAttempt(context.attempt);
  if (!launch || launch.session || launch.refused) return launch?.session;
  const session = await driver.find?.(context).catch(() => undefined);
  if (session) await attemptFiles.write(context.attempt, "launch", { ...launch, session, isFoundLate: true });
  return session;
}

/** Of all that can keep a host from answering, only a login does not pass by itself. */
function unanswered(error: unknown): SessionStatus {
  const reason = fullReason(error);
  const needsLogin = exitCodeOf(reason) === Exit.login;
  return { state: "unknown", detail: needsLogin ? reason.message.replace(" Nothing was started.", "") : undefined };
}

/** Why an open hand-off cannot go on without the person, if it cannot. */
export function holdUpIn(
  { driver, context: { item } }: PlannedSession,
  { state, detail }: SessionStatus,
): Refusal | undefined {
  if (state === "waiting") return refusal("host-waits", { item }, detail);
  return state === "unknown" && detail && driver.isTakenFromHost
    ? refusal("host-unasked", { item }, detail)
    : undefined;
}

/** A host that has no status, or does not answer, gives "unknown". What it says of the usage is kept. */
export async function sessionStatus({ driver, context }: PlannedSession): Promise<SessionStatus> {
  const session = await findSession({ driver, context });
  if (!session || !driver.status) return { state: "unknown" };
  const status: SessionStatus = await driver.status(context, session).catch(unanswered);
  const kept = await attemptFiles.read(context.attempt, "usage").catch(() => undefined);
  // A host's billing may lag behind the end. A program on this computer has said all that it will.
  const isFinal = status.state === "ended" && Boolean(status.usage ?? driver.sessionFolder);
  const usage = { ...newerUsage(kept, status.usage), isFinal: kept?.isFinal || isFinal };
  // A full disk must not hide the session's end.
  if (!isDeepStrictEqual(usage, kept)) await attemptFiles.write(context.attempt, "usage", usage).catch(() => {});
  return status;
}

/** Ends the session where the host can, and says in a sentence what became of it. */
export async function endSession(request: SendRequest): Promise<string> {
  const attempt = await readAttempt(request.id);
  if (!hasSession(attempt)) return "No session was started.";
  const planned = await plannedSession(request);
  const { driver, context } = planned;
  // A cancellation through Temporal alone is not the person's.
  const isAllowed = (await attemptFiles.read(request.id, "cancel")) || isPastDeadline(attempt, new Date());
  if ((await sessionStatus(planned)).state === "ended") return "The session had already ended.";
  const session = await findSession(planned);
  if (!isAllowed || !session || !driver.cancel) return "The session may still be running.";
  await driver.cancel(context, session);
  return "The session was stopped.";
}

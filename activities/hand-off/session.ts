import { isDeepStrictEqual } from "node:util";
import { type Checkout, openCheckout } from "../../adapters/git/checkout.ts";
import { attemptFiles, readAttempt, requireAttempt } from "../../adapters/home/attempts.ts";
import type { Driver, SessionContext, SessionStatus } from "../../adapters/hosts/host.ts";
import { chooseConnector, type Project, readProjectAt } from "../../adapters/project/project.ts";
import { type AttemptFiles, hasSession, isPastDeadline } from "../../domain/hand-off/attempt.ts";
import type { SendRequest } from "../../domain/hand-off/request.ts";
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
    clones,
    maxUsd: request.maxUsd,
  };
  return { plan, project, driver: chooseConnector(project, plan.connector).driver, context };
}

/** A host that has no status, or does not answer, gives "unknown". What it says of the usage is kept. */
export async function sessionStatus({ driver, context }: PlannedSession): Promise<SessionStatus> {
  const session = (await readAttempt(context.attempt)).launch?.session;
  if (!session || !driver.status) return { state: "unknown" };
  const status: SessionStatus = await driver.status(context, session).catch(() => ({ state: "unknown" }));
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
  const { launch } = attempt;
  const planned = await plannedSession(request);
  const { driver, context } = planned;
  // A cancellation through Temporal alone is not the person's.
  const isAllowed = (await attemptFiles.read(request.id, "cancel")) || isPastDeadline(attempt, new Date());
  if ((await sessionStatus(planned)).state === "ended") return "The session had already ended.";
  if (!isAllowed || !launch.session || !driver.cancel) return "The session may still be running.";
  await driver.cancel(context, launch.session);
  return "The session was stopped.";
}

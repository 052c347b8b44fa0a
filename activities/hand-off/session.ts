import type { SendRequest } from "../../domain/hand-off/request.ts";
import { type Checkout, openCheckout } from "../git/checkout.ts";
import type { Driver, SessionContext, SessionStatus } from "../hosts/host.ts";
import { chooseConnector, type Project, readProjectAt } from "../project/project.ts";
import { readStep, requireStep, type StepFile } from "./step-files.ts";

export interface PlannedSession {
  readonly plan: StepFile<"plan">;
  readonly project: Project;
  readonly driver: Driver;
  readonly context: SessionContext;
}

/** The connector as it was declared when the item was checked. */
export async function plannedSession(request: SendRequest, opened?: Checkout): Promise<PlannedSession> {
  const plan = await requireStep(request.id, "plan");
  const checkout = opened ?? (await openCheckout(request.checkout));
  const project = await readProjectAt(checkout.root, plan.base);
  const { branch, defaultBranch, clones } = plan;
  const context = { checkout, item: request.item, attempt: request.id, branch, defaultBranch, clones };
  return { plan, project, driver: chooseConnector(project, plan.connector).driver, context };
}

/** A host that has no status, or does not answer, gives "unknown". */
export async function sessionStatus({ driver, context }: PlannedSession): Promise<SessionStatus> {
  const session = (await readStep(context.attempt, "launch"))?.session;
  const status = session && (await driver.status?.(context, session).catch(() => undefined));
  return status ?? { state: "unknown" };
}

/** Ends the session where the host can, and says in a sentence what became of it. */
export async function endSession(request: SendRequest): Promise<string> {
  const launch = await readStep(request.id, "launch");
  if (!launch || launch.refused) return "No session was started.";
  const planned = await plannedSession(request);
  const { plan, driver, context } = planned;
  // A cancellation through Temporal alone is not the person's.
  const isAllowed =
    (await readStep(request.id, "cancel")) || Date.now() >= Date.parse(launch.startedAt) + plan.deadlineMs;
  if ((await sessionStatus(planned)).state === "ended") return "The session had already ended.";
  if (!isAllowed || !launch.session || !driver.cancel) return "The session may still be running.";
  await driver.cancel(context, launch.session);
  return "The session was stopped.";
}

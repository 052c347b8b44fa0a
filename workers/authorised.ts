import { Context } from "@temporalio/activity";
import { ApplicationFailure } from "@temporalio/common";
import { homePath } from "../activities/home/home.ts";
import { keepRefusal, readRequest, requestPath } from "../activities/home/requests.ts";
import { maskText } from "../activities/scan/text.ts";
import { createOnce, readText } from "../activities/system/files.ts";
import { inScope } from "../activities/system/scope.ts";
import type { Request } from "../domain/hand-off/request.ts";
import { RequestId } from "../domain/ids.ts";
import { asRefusal, isRefusal, isTransient, type Refusal, refusal } from "../domain/refusal.ts";
import { drainId, handOffId, REFUSAL_FAILURE, shipId } from "../workflows/contract.ts";
import type { Environments } from "./environments.ts";

type Activity = (request: never, ...rest: never[]) => Promise<unknown>;
type ActivitiesByKind = Readonly<Record<Request["kind"], Readonly<Record<string, Activity>>>>;

const HEARTBEAT_MS = 1_000;

/**
 * Makes plain functions into Temporal activities. Anyone on loopback can start a workflow, so each runs only
 * for a request of its kind that is recorded in this home, and only for the one run that first presented it.
 */
export function authorised(
  byKind: ActivitiesByKind,
  home: string,
  environments: Environments,
): Record<string, (id: unknown, ...rest: never[]) => Promise<unknown>> {
  const names = Object.values(byKind).flatMap((activities) => Object.keys(activities));
  const run = async (name: string, id: unknown, rest: never[]): Promise<unknown> => {
    const context = Context.current();
    const heartbeat = setInterval(() => context.heartbeat(), HEARTBEAT_MS);
    let request: Request | undefined;
    try {
      request = await requestOfThisRun(id, home);
      const activity = byKind[request.kind][name];
      if (!activity) throw refusal("not-authorised", {});
      const startedAt = Date.now();
      context.log.info("Activity started");
      const scope = { environment: environments.of(request), signal: context.cancellationSignal };
      const result = await inScope(scope, () => activity(request as never, ...rest));
      context.log.info("Activity finished", { durationMs: Date.now() - startedAt });
      return result;
    } catch (error) {
      context.cancellationSignal.throwIfAborted();
      // The secrets to mask are those of the shell that made the request.
      throw await inScope({ environment: request ? environments.of(request) : process.env }, () => {
        if (!isRefusal(error)) context.log.error("An activity met an unexpected fault", { error });
        return asFailure(asRefusal(error), request);
      });
    } finally {
      clearInterval(heartbeat);
    }
  };
  return Object.fromEntries(names.map((name) => [name, (id: unknown, ...rest: never[]) => run(name, id, rest)]));
}

async function requestOfThisRun(id: unknown, home: string): Promise<Request> {
  const { workflowId, runId = "" } = Context.current().info.workflowExecution ?? {};
  const parsed = RequestId.safeParse(id).data;
  const request = parsed && (await readRequest(parsed));
  if (!request || workflowId !== workflowIdOf(request, home)) throw refusal("not-authorised", {});
  // A drain continues as new, under other run ids. Its activities keep to the request's own limits instead.
  if (request.kind === "drain") return request;
  const binding = requestPath(request.id, "run");
  if ((await readText(binding)) === undefined) await createOnce(binding, runId);
  if ((await readText(binding)) !== runId) throw refusal("not-authorised", {});
  return request;
}

function workflowIdOf(request: Request, home: string): string {
  const place = { home, origin: request.originKey };
  if (request.kind === "drain") return drainId(place);
  return request.kind === "ship" ? shipId(place, request.item) : handOffId(place, request.item);
}

/** The one place where a refusal becomes a Temporal failure. Its detail stays in the home. */
async function asFailure(refused: Refusal, request: Request | undefined): Promise<ApplicationFailure> {
  const { reason } = refused;
  if (request) {
    const detail = refused.detail && (await withoutSecrets(refused.detail));
    // A full disk must not hide the reason itself.
    await keepRefusal(request.id, { reason, detail }).catch(() => {});
  }
  const nonRetryable = !isTransient(reason);
  return ApplicationFailure.create({ message: reason.message, type: REFUSAL_FAILURE, details: [reason], nonRetryable });
}

/** Paths in abcd's home are left whole, for the person to open. */
async function withoutSecrets(detail: string): Promise<string> {
  return (await Promise.all(detail.split(homePath()).map((part) => maskText(part)))).join(homePath());
}

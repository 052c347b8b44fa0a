import { Context } from "@temporalio/activity";
import { ApplicationFailure } from "@temporalio/common";
import { bindToRun, storeRefusal } from "../../adapters/home/request-files.ts";
import { readRequest } from "../../adapters/home/requests.ts";
import { inScope } from "../../adapters/system/scope.ts";
import type { Request } from "../../domain/hand-off/request.ts";
import { RequestId } from "../../domain/ids.ts";
import { asRefusal, isRefusal, isTransient, type Reason, refusal, withDetail } from "../../domain/refusal.ts";
import {
  drainId,
  evidenceId,
  handOffId,
  landId,
  REFUSAL_FAILURE,
  scheduleId,
  shipId,
} from "../../workflows/contract.ts";
import type { Environments } from "./environments.ts";
import { type OngoingFailures, withoutSecrets } from "./ongoing-failures.ts";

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
  ongoing: OngoingFailures,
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
      if (context.info.attempt === 1) ongoing.clear(request.id, name);
      context.log.info("Activity started");
      const scope = { environment: await environments.of(request), signal: context.cancellationSignal };
      const result = await inScope(scope, () => activity(request as never, ...rest));
      context.log.info("Activity finished", { durationMs: Date.now() - startedAt });
      ongoing.clear(request.id, name);
      return result;
    } catch (error) {
      context.cancellationSignal.throwIfAborted();
      const { reason, detail: words } = asRefusal(error);
      // The secrets to mask are those of the shell that made the request.
      const detail = await inScope({ environment: request ? await environments.of(request) : process.env }, () => {
        if (!isRefusal(error)) context.log.error("An activity met an unexpected fault", { error });
        return words && withoutSecrets(words);
      });
      if (request) {
        const failing = { request: request.id, workflowId: workflowIdOf(request, home), source: name, isStep: true };
        if (isTransient(reason)) ongoing.set({ ...failing, reason: withDetail(reason, detail) });
        else ongoing.clear(request.id, name);
        // A full disk must not hide the reason itself.
        await storeRefusal(request.id, { reason, detail }).catch(() => {});
      }
      throw asFailure(reason);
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
  // Each run of a schedule has an id of its own. Its activities keep to the request's times instead.
  if (request?.kind === "schedule" && workflowId?.startsWith(workflowIdOf(request, home))) return request;
  if (!request || workflowId !== workflowIdOf(request, home)) throw refusal("not-authorised", {});
  // A drain continues as new, under other run ids. Its activities keep to the request's own limits instead.
  if (request.kind === "drain") return request;
  if (!(await bindToRun(request.id, runId))) throw refusal("not-authorised", {});
  return request;
}

function workflowIdOf(request: Request, home: string): string {
  const scope = { home, origin: request.originKey };
  if (request.kind === "drain") return drainId(scope);
  if (request.kind === "schedule") return scheduleId(scope);
  if (request.kind === "land") return landId(scope);
  if (request.kind === "evidence") return evidenceId(home, request.id);
  return request.kind === "ship" ? shipId(scope, request.item) : handOffId(scope, request.item);
}

/** The one place where a refusal becomes a Temporal failure. Its detail stays in the home. */
function asFailure(reason: Reason): ApplicationFailure {
  const nonRetryable = !isTransient(reason);
  return ApplicationFailure.create({ message: reason.message, type: REFUSAL_FAILURE, details: [reason], nonRetryable });
}

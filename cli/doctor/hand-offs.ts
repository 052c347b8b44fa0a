import type { Client } from "@temporalio/client";
import { type Finding, ok } from "../../activities/doctor/check.ts";
import { homeId } from "../../activities/home/home.ts";
import { readRequest } from "../../activities/home/requests.ts";
import type { RequestId } from "../../domain/ids.ts";
import type { Reason } from "../../domain/refusal.ts";
import { counted } from "../../domain/text.ts";
import { withClient } from "../../workers/calls.ts";
import { askTroubles } from "../../workers/control.ts";
import { ifNotFound } from "../../workers/expected-errors.ts";
import { openRuns } from "../../workers/hand-offs.ts";
import { currentTarget, runningWorker } from "../../workers/life-cycle.ts";
import { stallOf, withStalls } from "../../workers/stalls.ts";

const MOST_SHOWN = 5;

/** What has stalled in any repository of this home. Only this repository's stalls fail. */
export async function checkHandOffs(originKey: string | undefined): Promise<Finding> {
  const target = (await runningWorker()) && (await currentTarget());
  if (!target) return ok("none is being worked on, since no worker is running");
  const stalls = [];
  for (const [id, reason] of await withClient(target, readStalls)) {
    const request = await readRequest(id).catch(() => undefined);
    if (!request) continue;
    const name = request.kind === "drain" ? "the drain" : request.item;
    const isHere = request.originKey === originKey;
    stalls.push({ isHere, reason, subject: isHere ? name : `${name} in ${request.checkout}` });
  }
  const [first] = stalls.sort((one, other) => Number(other.isHere) - Number(one.isHere));
  if (!first) return ok("none has stalled");
  const lines = stalls.slice(0, MOST_SHOWN).map(({ subject, reason }) => `${subject}: ${reason.message}`);
  const rest = stalls.length > MOST_SHOWN ? [`And ${counted(stalls.length - MOST_SHOWN, "other")}.`] : [];
  return { status: first.isHere ? "fail" : "warn", detail: [...lines, ...rest].join("\n"), fix: first.reason.fix };
}

async function readStalls(client: Client): Promise<Map<RequestId, Reason>> {
  const runs = await withStalls(client, await openRuns(client, await homeId()));
  const stalls = new Map(runs.flatMap(({ progress, stall }) => (stall ? [[progress.request, stall]] : [])));
  // The worker also knows of the steps of ships and drains.
  for (const { request, workflowId } of await askTroubles("all")) {
    const kind = stalls.has(request) ? undefined : (await readRequest(request).catch(() => undefined))?.kind;
    if (kind !== "ship" && kind !== "drain") continue;
    const description = await client.workflow.getHandle(workflowId).describe().catch(ifNotFound);
    const stall = description && (await stallOf(description, request));
    if (stall) stalls.set(request, stall);
  }
  return stalls;
}

import { setTimeout as delay } from "node:timers/promises";
import * as z from "zod";
import type { Session } from "../../../domain/hand-off/progress.ts";
import { isRefusal, refusal } from "../../../domain/refusal.ts";
import type { Forge } from "../../forge/client.ts";
import { journal } from "../../home/requests.ts";
import type { SessionContext, SessionStatus } from "../host.ts";
import { runTitle, workflowFile } from "./workflow.ts";

/** GitHub's limit, for all inputs together. It is stated in characters, so bytes are on the safe side. */
const MOST_INPUT_BYTES = 65_535;
/** A run is listed a few seconds after its dispatch. */
const PAUSES_MS = [0, 1_000, 3_000, 6_000];
const RUNNING = ["requested", "queued", "pending", "waiting", "in_progress"];

const Dispatched = z.object({ workflow_run_id: z.int(), html_url: z.string() }).optional();
const Listed = z.object({
  workflow_runs: z.array(z.object({ id: z.int(), html_url: z.string(), display_title: z.string().nullish() })),
});
const Run = z.object({ status: z.string().nullable(), conclusion: z.string().nullish(), html_url: z.string() });

export async function dispatch(
  forge: Forge,
  connector: string,
  context: SessionContext,
  brief: string,
): Promise<Session | undefined> {
  const { item, attempt, defaultBranch } = context;
  const inputs = { item, attempt, brief };
  if (Buffer.byteLength(JSON.stringify(inputs)) > MOST_INPUT_BYTES)
    throw refusal("brief-too-long", { connector, limit: `${MOST_INPUT_BYTES} bytes` });
  const file = workflowFile(connector);
  const body = { ref: defaultBranch, inputs, return_run_details: true };
  const run = await forge
    .send("POST", `actions/workflows/${file}/dispatches`, body, Dispatched)
    .catch(async (error: unknown) => {
      if (!isRefusal(error, "forge-unreachable")) throw error;
      await journal(attempt, `The dispatch got no usable answer. ${error.detail ?? ""}`);
    });
  if (run) return { id: String(run.workflow_run_id), link: run.html_url };
  // The job may be running by now, so no failure from here on is a refusal.
  return findRun(forge, file, runTitle(item, attempt)).catch(() => undefined);
}

async function findRun(forge: Forge, file: string, title: string): Promise<Session | undefined> {
  for (const pauseMs of PAUSES_MS) {
    await delay(pauseMs);
    const listed = await forge.get(`actions/workflows/${file}/runs?event=workflow_dispatch&per_page=100`, Listed);
    const run = listed.workflow_runs.find(({ display_title }) => display_title === title);
    if (run) return { id: String(run.id), link: run.html_url };
  }
  return undefined;
}

export async function runStatus(forge: Forge, { id }: Session): Promise<SessionStatus> {
  const { status, conclusion, html_url } = await forge.get(`actions/runs/${id}`, Run);
  if (status === "completed")
    return { state: "ended", detail: `The run ended as ${conclusion ?? status}: ${html_url}` };
  return { state: RUNNING.includes(status ?? "") ? "running" : "unknown" };
}

export async function cancelRun(forge: Forge, session: Session): Promise<void> {
  await forge.send("POST", `actions/runs/${session.id}/cancel`, {}, z.unknown()).catch(async (error: unknown) => {
    // GitHub answers 409 for a run that has just ended by itself.
    if ((await runStatus(forge, session)).state !== "ended") throw error;
  });
}

import * as z from "zod";
import { fullReason, isRefusal, refusal } from "../../../domain/refusal.ts";
import { type ForgeApi, ifNotOnForge } from "../api.ts";

// The calls to GitHub Actions, which the host of that name runs its sessions on.

interface ActionsRun {
  readonly id: string;
  readonly link: string;
}

const QUEUED = ["requested", "queued", "pending", "waiting"];
const Dispatched = z.object({ workflow_run_id: z.int(), html_url: z.string() }).optional();
const Listed = z.object({
  workflow_runs: z.array(z.object({ id: z.int(), html_url: z.string(), display_title: z.string().nullish() })),
});
const RunState = z.object({ status: z.string().nullable(), conclusion: z.string().nullish(), html_url: z.string() });

/** `active`, or why not. Refuses a workflow that is not on the default branch. */
export async function readWorkflowState(api: ForgeApi, file: string, path: string): Promise<string> {
  const workflow = await api.get(`actions/workflows/${file}`, z.object({ state: z.string() })).catch(ifNotOnForge);
  if (workflow) return workflow.state;
  // This refuses in its turn where it is the repository that cannot be seen.
  const repository = await api.get("", z.object({ default_branch: z.string() }));
  throw refusal("setup-unpushed", { file: path, branch: repository.default_branch });
}

export async function requireSecret(api: ForgeApi, name: string): Promise<void> {
  await api.get(`actions/secrets/${name}`, z.unknown());
}

/** Undefined where GitHub does not name the run. */
export async function dispatchWorkflow(
  api: ForgeApi,
  file: string,
  ref: string,
  inputs: object,
): Promise<ActionsRun | undefined> {
  const dispatch = (more: object): Promise<z.infer<typeof Dispatched>> =>
    api.send("POST", `actions/workflows/${file}/dispatches`, { ref, inputs, ...more }, Dispatched);
  const run = await dispatch({ return_run_details: true }).catch((error: unknown) => {
    // GitHub Enterprise Server before 3.21 refuses the key, and so has started nothing.
    if (!isRefusal(error, "forge-refused") || !/\b400\b|return_run_details/.test(fullReason(error).message))
      throw error;
    return dispatch({});
  });
  return run && { id: String(run.workflow_run_id), link: run.html_url };
}

export async function findRunByTitle(api: ForgeApi, file: string, title: string): Promise<ActionsRun | undefined> {
  const listed = await api.get(`actions/workflows/${file}/runs?event=workflow_dispatch&per_page=100`, Listed);
  const run = listed.workflow_runs.find(({ display_title }) => display_title === title);
  return run && { id: String(run.id), link: run.html_url };
}

export async function readRunStatus(
  api: ForgeApi,
  id: string,
): Promise<{ state: "queued" | "running" | "ended" | "unknown"; detail?: string }> {
  const { status, conclusion, html_url } = await api.get(`actions/runs/${id}`, RunState);
  if (status === "completed")
    return { state: "ended", detail: `The run ended as ${conclusion ?? status}: ${html_url}` };
  return { state: status === "in_progress" ? "running" : QUEUED.includes(status ?? "") ? "queued" : "unknown" };
}

const Jobs = z.object({ jobs: z.array(z.object({ id: z.int() })) });
const Annotations = z.array(z.object({ title: z.string().nullable(), message: z.string().nullable() }));

/** The last `::notice` with this title that the run's first job printed. A job's id is also its check run's. */
export async function readRunNotice(api: ForgeApi, id: string, title: string): Promise<string | undefined> {
  const [job] = (await api.get(`actions/runs/${id}/jobs`, Jobs)).jobs;
  const annotations = job ? await api.get(`check-runs/${job.id}/annotations?per_page=100`, Annotations) : [];
  return annotations.findLast((each) => each.title === title)?.message ?? undefined;
}

export async function cancelRun(api: ForgeApi, id: string): Promise<void> {
  await api.send("POST", `actions/runs/${id}/cancel`, {}, z.unknown()).catch(async (error: unknown) => {
    // GitHub answers 409 for a run that has just ended by itself.
    if ((await readRunStatus(api, id)).state !== "ended") throw error;
  });
}

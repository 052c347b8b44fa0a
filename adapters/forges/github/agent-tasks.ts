import * as z from "zod";
import type { ForgeApi } from "../api.ts";

// The calls to GitHub's agent tasks, on which the `copilot` host runs its sessions.

export interface AgentTask {
  readonly id: string;
  readonly link: string | null;
  readonly state: string;
  readonly prompts: readonly string[];
  /** Where its commits are. */
  readonly branch: string | undefined;
  readonly error: string | undefined;
  /** Undefined unless every session names its credits. */
  readonly credits: number | undefined;
}

const NANO = 1e9;
const Task = z
  .object({
    id: z.string().regex(/^[\w-]+$/),
    html_url: z.url().nullable().catch(null),
    state: z.string(),
    artifacts: z.array(z.object({ data: z.object({ head_ref: z.string().optional() }) })).catch([]),
    sessions: z
      .array(
        z.object({
          prompt: z.string().catch(""),
          head_ref: z.string().optional(),
          error: z.object({ message: z.string().optional() }).nullish(),
          usage: z
            .object({ type: z.literal("ai_credits"), amount: z.number().nonnegative() })
            .optional()
            .catch(undefined),
        }),
      )
      .catch([]),
  })
  .transform(
    ({ id, html_url: link, state, artifacts, sessions }): AgentTask => ({
      id,
      link,
      state,
      prompts: sessions.map(({ prompt }) => prompt),
      branch: [...artifacts.map(({ data }) => data), ...sessions]
        .map((each) => each.head_ref?.replace(/^refs\/heads\//, ""))
        .find(Boolean),
      error: sessions.at(-1)?.error?.message,
      credits:
        sessions.length > 0 && sessions.every(({ usage }) => usage)
          ? sessions.reduce((sum, { usage }) => sum + (usage?.amount ?? 0), 0) / NANO
          : undefined,
    }),
  );

function tasksPath({ repo }: ForgeApi): string {
  return `/agents/repos/${repo}/tasks`;
}

/** The agent works on a new branch from `base`, and opens no pull request. */
export function startTask(api: ForgeApi, prompt: string, base: string, model: string | undefined): Promise<AgentTask> {
  return api.send("POST", tasksPath(api), { prompt, base_ref: base, model, create_pull_request: false }, Task);
}

export function readTask(api: ForgeApi, id: string): Promise<AgentTask> {
  return api.get(`${tasksPath(api)}/${id}`, Task);
}

/** The ids of the newest tasks. */
export async function listTasks(api: ForgeApi, count: number): Promise<string[]> {
  const { tasks } = await api.get(
    `${tasksPath(api)}?sort=created_at&per_page=${count}`,
    z.object({ tasks: z.array(Task) }),
  );
  return tasks.map(({ id }) => id);
}

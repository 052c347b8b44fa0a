import { readFile } from "node:fs/promises";
import * as z from "zod";
import type { Session } from "../../../domain/hand-off/progress.ts";
import { limitIn } from "../../../domain/host-limit.ts";
import { isRefusal, refusal } from "../../../domain/refusal.ts";
import { UNKNOWN_USAGE } from "../../../domain/usage.ts";
import type { ForgeApi } from "../../forges/api.ts";
import { addressOfOrigin } from "../../forges/github/address.ts";
import { type AgentTask, listTasks, readTask, startTask } from "../../forges/github/agent-tasks.ts";
import { openForge } from "../../forges/registry.ts";
import type { Checkout } from "../../git/checkout.ts";
import { offerElsewhere, openGithubApi } from "../github-origin.ts";
import { diagnoseInOrder, type Host, type SessionContext, type SessionStatus } from "../host.ts";
import { launchOnce } from "../launch-once.ts";

const Settings = z.object({
  model: z.string().min(1).optional().describe("The model's name, in place of the host's choice."),
});

/** GitHub defines a credit so. */
const CREDITS_A_DOLLAR = 100;
const NEWEST_SEARCHED = 20;
const STATES: Readonly<Record<string, SessionStatus["state"]>> = {
  queued: "queued",
  in_progress: "running",
  waiting_for_user: "waiting",
  idle: "ended",
  completed: "ended",
  failed: "ended",
  timed_out: "ended",
  cancelled: "ended",
};
const TURN_ON = "Turn Copilot's cloud agent on for this repository, and log gh in as a person whose plan has it";

/** GitHub Copilot's cloud agent. It commits to a branch of its own, and has no cancel. */
export const copilot: Host<typeof Settings> = {
  kind: "copilot",
  wipPrefix: "copilot/abcd-wip/",
  commitsAsItself: true,
  settings: Settings,
  // Only a call to GitHub could tell, and `doctor` makes that.
  offer: async (root) =>
    (await offerElsewhere(copilot.kind, root)) ?? { settings: {}, isReady: false, advice: [`${TURN_ON}.`] },
  driver: (connector, { model }) => ({
    isRemote: async () => false,
    isTakenFromHost: true,
    prepare: async ({ checkout }) => void (await requireTasks(connector, checkout)),
    async launch(context, briefFile) {
      const [api, brief] = [await openApi(context.checkout), await readFile(briefFile, "utf8")];
      const create = (): Promise<Session> =>
        startTask(api, brief, context.startBranch, model).then(sessionOf, (error: unknown) => {
          throw isRefusal(error, "forge-refused") ? error.limitedUntil(limitIn(error.detail ?? "", new Date())) : error;
        });
      return launchOnce(context, create, () => findTask(api, context));
    },
    find: async (context) => findTask(await openApi(context.checkout), context),
    status: async ({ checkout }, { id }) => statusOf(await readTask(await openApi(checkout), id)),
    login: async (checkout) => (await openForge(checkout)).readLogin(),
    diagnose: (checkout) => diagnoseInOrder(connector, { tasks: () => requireTasks(connector, checkout) }),
  }),
};

/** Origin's, and never that of an upstream that GH_REPO names. */
function openApi(checkout: Checkout): Promise<ForgeApi> {
  return openGithubApi(copilot.kind, checkout, addressOfOrigin);
}

async function requireTasks(connector: string, checkout: Checkout): Promise<string> {
  const api = await openApi(checkout);
  await listTasks(api, 1).catch((error: unknown) => {
    throw isRefusal(error, "forge-refused", "forge-not-found")
      ? refusal("host-lacks-repository", { connector, remedy: TURN_ON }, error.detail)
      : error;
  });
  return `This login reads the tasks of ${api.repo}. Only a send can tell whether it may start one.`;
}

function sessionOf({ id, link }: AgentTask): Session {
  return { id, link };
}

/** A task has no field of ours, but its prompt names the attempt. */
async function findTask(api: ForgeApi, { attempt }: SessionContext): Promise<Session | undefined> {
  for (const id of await listTasks(api, NEWEST_SEARCHED)) {
    const task = await readTask(api, id);
    if (task.prompts.some((prompt) => prompt.includes(`This is attempt \`${attempt}\``))) return sessionOf(task);
  }
  return undefined;
}

function statusOf({ state: word, branch, error, credits }: AgentTask): SessionStatus {
  const state = STATES[word] ?? "unknown";
  const usage = credits === undefined ? null : { ...UNKNOWN_USAGE, usd: credits / CREDITS_A_DOLLAR };
  if (state === "waiting") return { state, usage, detail: "Copilot waits for your answer." };
  if (state !== "ended") return { state, usage };
  return {
    state,
    usage,
    isFinished: word === "completed",
    detail: `GitHub gives the task's state as ${word}. ${error ?? ""}`.trim(),
    retryAt: limitIn(error ?? "", new Date()),
    work: branch ? { branch } : undefined,
  };
}

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { UNKNOWN_EXPIRY } from "../../../domain/away/stall.ts";
import type { Session } from "../../../domain/hand-off/progress.ts";
import { ifRefused, refusal } from "../../../domain/refusal.ts";
import { usageInFields } from "../../../domain/usage.ts";
import type { ForgeApi } from "../../forges/api.ts";
import {
  cancelRun,
  dispatchWorkflow,
  findRunByTitle,
  readRunNotice,
  readRunStatus,
} from "../../forges/github/actions.ts";
import { tryGit } from "../../git/git.ts";
import { namesIn, readText } from "../../system/files.ts";
import { environment } from "../../system/scope.ts";
import {
  type InitPart,
  removeProjectFile,
  type WrittenFile,
  writeProjectFile,
} from "../../working-copy/project-files.ts";
import type { Host, SessionContext } from "../host.ts";
import { launchOnce, sessionTitle } from "../launch-once.ts";
import { diagnoseWorkflow, KIND, offerWorkflow, openActions, requireWorkflow } from "./readiness.ts";
import {
  CAP_INPUT,
  HEADER,
  MOST_USD,
  SESSION_MARKER,
  Settings,
  USAGE_NOTICE,
  WORKFLOWS_FOLDER,
  workflowFile,
  workflowPath,
  workflowText,
} from "./workflow.ts";

/** An agent in a job of the repository's own workflow. */
export const githubActions: Host<typeof Settings> = {
  kind: KIND,
  wipPrefix: "actions/abcd-wip/",
  settings: Settings,
  offer: (root, { agent }) => offerWorkflow(root, agent),
  initParts: [workflowsPart(KIND)],
  driver: (connector, { agent }) => ({
    isRemote: async () =>
      environment().GITHUB_ACTIONS === "true" && environment()[SESSION_MARKER] === `abcd-${connector}`,
    // Not GITHUB_TRIGGERING_ACTOR, which names whoever ran the job again.
    senderLogin: () => environment().GITHUB_ACTOR || undefined,
    prepare: async ({ checkout }) => requireWorkflow(await openActions(checkout), connector),
    launch: async (context, briefFile) =>
      dispatch(await openActions(context.checkout), connector, context, await readFile(briefFile, "utf8")),
    find: async (context) =>
      findRunByTitle(await openActions(context.checkout), workflowFile(connector), sessionTitle(context)),
    hasLateUsage: true,
    async status({ checkout }, { id }) {
      const api = await openActions(checkout);
      const status = await readRunStatus(api, id);
      const notice = status.state === "ended" && (await readRunNotice(api, id, USAGE_NOTICE).catch(ifRefused()));
      return notice ? { ...status, usage: usageInFields(notice) } : status;
    },
    cancel: async ({ checkout }, session) => cancelRun(await openActions(checkout), session.id),
    login: async () => ({
      kind: "model-service-key",
      scope: ["model-service"],
      expiry: UNKNOWN_EXPIRY,
      fix: "GitHub does not know when the agent's key expires. Look it up with the key's provider.",
    }),
    diagnose: (checkout) => diagnoseWorkflow(connector, agent, checkout),
  }),
};

/** One workflow for each connector of this kind. A file that lacks the header is the person's, and is never touched. */
function workflowsPart(kind: string): InitPart {
  return {
    async write(root, config) {
      const written: WrittenFile[] = [];
      for (const [name, declared] of Object.entries(config.connectors)) {
        if (declared.kind !== kind) continue;
        const path = workflowPath(name);
        const isTheirs = (await readText(join(root, path)))?.startsWith(HEADER) === false;
        written.push(
          isTheirs
            ? {
                path,
                change: "kept",
                advice: `${path} is your own. For the current one, delete it and run \`abcd init\`.`,
              }
            : await writeProjectFile(root, path, workflowText(name, Settings.parse(declared).agent)),
        );
      }
      return [...written, ...(await removeOwn(root, written))];
    },
    undo: (root) => removeOwn(root, []),
  };
}

async function removeOwn(root: string, except: readonly WrittenFile[]): Promise<WrittenFile[]> {
  const names = await namesIn(join(root, WORKFLOWS_FOLDER));
  const removed: WrittenFile[] = [];
  for (const path of names.filter((name) => /^abcd-.*\.yml$/.test(name)).map((name) => `${WORKFLOWS_FOLDER}/${name}`)) {
    if (!except.some((kept) => kept.path === path) && (await readText(join(root, path)))?.startsWith(HEADER))
      removed.push(...(await removeProjectFile(root, path)));
  }
  return removed;
}

/** GitHub's limit, for all inputs together. It is stated in characters, so bytes are on the safe side. */
const MOST_INPUT_BYTES = 65_535;

async function dispatch(
  api: ForgeApi,
  connector: string,
  context: SessionContext,
  brief: string,
): Promise<Session | undefined> {
  const { item, attempt, defaultBranch } = context;
  const inputs = { item, attempt, brief, ...(await capInput(connector, context)) };
  if (Buffer.byteLength(JSON.stringify(inputs)) > MOST_INPUT_BYTES)
    throw refusal("brief-too-long", { connector, limit: `${MOST_INPUT_BYTES} bytes` });
  const file = workflowFile(connector);
  return launchOnce(
    context,
    () => dispatchWorkflow(api, file, defaultBranch, inputs),
    () => findRunByTitle(api, file, sessionTitle(context)),
  );
}

/** GitHub refuses an input that the workflow does not declare, as an older one or the person's own may not. */
async function capInput(connector: string, { checkout, defaultBranch, maxUsd }: SessionContext): Promise<object> {
  if (maxUsd === undefined || maxUsd >= MOST_USD) return {};
  const file = `refs/remotes/origin/${defaultBranch}:${workflowPath(connector)}`;
  const { stdout } = await tryGit(checkout.root, ["cat-file", "blob", file]);
  return stdout.includes(`inputs.${CAP_INPUT}`) ? { [CAP_INPUT]: String(maxUsd) } : {};
}

import { readFile } from "node:fs/promises";
import * as z from "zod";
import { type Login, UNKNOWN_EXPIRY } from "../../../domain/away/stall.ts";
import { ifRefused, refusal } from "../../../domain/refusal.ts";
import { git, gitIfAny } from "../../git/git.ts";
import { isSet } from "../../git/own-commits.ts";
import { findProgram } from "../../system/processes.ts";
import { environment } from "../../system/scope.ts";
import { readEnvironmentId } from "../../working-copy/settings.ts";
import { diagnoseInOrder, diagnosisOf, type Host, type Offer } from "../host.ts";
import { refreshLaunchClone } from "../launch-clone.ts";
import { readToken } from "../token.ts";
import { launchOnTerminal, launchSelfHosted } from "./by-tool.ts";
import { ENVIRONMENT_PATH, howToPick, type Route, readRoute } from "./route.ts";
import { fireRoutine, SAVED_PROMPT } from "./routine.ts";
import {
  type Account,
  canLaunch,
  LOG_IN,
  readAccount,
  requireEnvironmentFlag,
  requireLogin,
  requireTool,
} from "./tool.ts";

const KIND = "claude";
/** The route is each person's own, so the repository declares nothing. */
const Settings = z.object({});

/** Claude Code's cloud sessions. No route can read or cancel one. */
export const claude: Host<typeof Settings> = {
  kind: KIND,
  wipPrefix: "claude/abcd-wip/",
  settings: Settings,
  offer: (root) => offerRoutes(KIND, root),
  driver: (connector, _settings, { attribution }) => ({
    isRemote: async () => environment().CLAUDE_CODE_REMOTE === "true",
    mayLoseClone: true,

    // The host's key is for its own identity. While git is set to sign, its Stop hook tells the agent to take that.
    async setUp(root) {
      if (attribution !== "person") return [];
      const machines = await gitIfAny(root, ["config", "--global", "user.email"]);
      if (machines !== "noreply@anthropic.com" || !(await isSet(root, "commit.gpgSign"))) return [];
      await git(root, ["config", "--local", "commit.gpgSign", "false"]);
      return ["Commits are not signed here, since the host's key is not the person's."];
    },

    async notes({ root }) {
      const { name } = await readRoute(connector, root);
      if (name === "self-hosted") return [];
      return [
        ...(name === "cloud" ? ["The host picks the environment: your default one, or another if that is gone."] : []),
        ...((await readEnvironmentId(root)) ? [`The ${name} route does not use the id in ${ENVIRONMENT_PATH}.`] : []),
      ];
    },

    async prepare(context) {
      const route = await readRoute(connector, context.checkout.root);
      for (const check of Object.values(checksOf(connector, route, context.checkout.root))) await check();
      if (route.name !== "routine") await refreshLaunchClone(context);
    },

    async launch(context, briefFile) {
      const route = await readRoute(connector, context.checkout.root);
      const launch = { connector, context, brief: await readFile(briefFile, "utf8") };
      if (route.name === "routine") return fireRoutine(launch, route);
      return route.name === "cloud" ? launchOnTerminal(launch) : launchSelfHosted(launch, route.environment);
    },

    login: async ({ root }) => readLogin(connector, await readRoute(connector, root), root),

    async diagnose({ root }) {
      const route = readRoute(connector, root);
      const rows = [await diagnosisOf(`${connector} route`, async () => (await route).name)];
      if (rows[0]?.status !== "ok") return rows;
      return [...rows, ...(await diagnoseInOrder(connector, checksOf(connector, await route, root)))];
    },
  }),
};

/** What a route needs of this computer, in order. Each check says what it found, or refuses. */
function checksOf(connector: string, route: Route, root: string): Record<string, () => Promise<string>> {
  if (route.name === "routine")
    return {
      token: () =>
        readToken(connector, route.token, root).then(() => "Found. Only a send can tell whether it is valid."),
    };
  return {
    async tool() {
      const tool = await requireTool(connector);
      if (route.name === "self-hosted") await requireEnvironmentFlag(connector, tool);
      else if (!(await findProgram("script")))
        throw refusal("host-tool-missing", { connector }, "The cloud route needs `script`, from util-linux.");
      return tool;
    },
    async login() {
      const account = await requireLogin(connector, await requireTool(connector));
      return account ? "Logged in." : "`claude auth status` does not say, so only a send can tell.";
    },
  };
}

const LOGIN: Login = { kind: "host-login", scope: ["model-service"], expiry: UNKNOWN_EXPIRY, fix: LOG_IN };

async function readLogin(connector: string, route: Route, root: string): Promise<Login> {
  if (route.name === "routine") {
    return readToken(connector, route.token, root).then(
      () => ({ ...LOGIN, fix: "The host does not say when a routine's token expires. Look at the routine's page." }),
      () => ({ ...LOGIN, isMissing: true, fix: "Provide the routine's token. `abcd doctor` says how." }),
    );
  }
  const account = await readAccount(await requireTool(connector));
  const expiry = account?.loginExpiresAt ?? UNKNOWN_EXPIRY;
  if (account && !canLaunch(account)) return { ...LOGIN, expiry, isMissing: true };
  if (account?.loginExpiresAt) return { ...LOGIN, expiry };
  return {
    ...LOGIN,
    fix: `claude does not say, and a login lasts 30 days at most. If yours is old, renew it. ${LOG_IN}`,
  };
}

const PLANS_WITH_SELF_HOSTING = /team|enterprise/i;

/** Recommends a route, and leaves the choice to the person. */
async function offerRoutes(connector: string, root: string): Promise<Offer<Record<string, never>>> {
  const route = await readRoute(connector, root).catch(ifRefused());
  const account = await requireTool(connector)
    .then((tool) => requireLogin(connector, tool))
    .catch(ifRefused());
  const isReady = route?.name === "routine" || account !== undefined;
  if (!route) return { settings: {}, isReady, advice: recommend(connector, account) };
  if (route.name === "routine")
    return { settings: {}, isReady, advice: [`The routine's saved prompt must be:\n${SAVED_PROMPT}`] };
  return { settings: {}, isReady, advice: isReady ? [] : [LOG_IN] };
}

function recommend(connector: string, account: Account | undefined): string[] {
  const pick = howToPick(connector);
  const routine = `at https://claude.ai/code/routines, make a routine for this repository with an API trigger, export its token as CLAUDE_ROUTINE_TOKEN, and ${pick.routine}. Its saved prompt must be:\n${SAVED_PROMPT}`;
  const cloud = `Or use the cloud route, where the host picks the environment: ${pick.cloud}.`;
  if (!account) return [`Recommended, since claude has no claude.ai login here, is the routine route: ${routine}`];
  if (!PLANS_WITH_SELF_HOSTING.test(account.subscriptionType))
    return [`Recommended for your account is the routine route: ${routine}`, cloud];
  return [
    `Recommended for your plan is the self-hosted route: ${pick["self-hosted"]}.`,
    `With no self-hosted environment, use the routine route: ${routine}`,
    cloud,
  ];
}

import { readFile } from "node:fs/promises";
import * as z from "zod";
import { refusal } from "../../../domain/refusal.ts";
import { readEnvironmentId } from "../../project/personal.ts";
import { findProgram } from "../../system/find-program.ts";
import { environment } from "../../system/scope.ts";
import { diagnosisOf } from "../diagnosis.ts";
import type { Host } from "../host.ts";
import { refreshLaunchClone } from "../launch-clone.ts";
import { readToken } from "../token.ts";
import { launchOnTerminal, launchSelfHosted } from "./by-tool.ts";
import { readLogin } from "./login.ts";
import { offerRoutes } from "./offer.ts";
import { ENVIRONMENT_PATH, type Route, readRoute } from "./route.ts";
import { fireRoutine } from "./routine.ts";
import { requireEnvironmentFlag, requireLogin, requireTool } from "./tool.ts";

const KIND = "claude";
/** The route is each person's own, so the repository declares nothing. */
const Settings = z.object({});

/** Claude Code's cloud sessions. No route can read or cancel one. */
export const claude: Host<typeof Settings> = {
  kind: KIND,
  wipPrefix: "claude/abcd-wip/",
  settings: Settings,
  offer: (root) => offerRoutes(KIND, root),
  driver: (connector) => ({
    isRemote: async () => environment().CLAUDE_CODE_REMOTE === "true",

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
      for (const [name, check] of Object.entries(checksOf(connector, await route, root))) {
        const row = await diagnosisOf(`${connector} ${name}`, check);
        rows.push(row);
        if (row.status !== "ok") break;
      }
      return rows;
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

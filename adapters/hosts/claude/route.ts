import * as z from "zod";
import { LOCAL_FOLDER } from "../../../domain/paths.ts";
import { refusal } from "../../../domain/refusal.ts";
import { readEnvironmentId, SETTINGS_PATH } from "../../working-copy/settings.ts";
import { readPersonal } from "../account.ts";
import { TokenSource } from "../token.ts";
import { BaseUrl } from "../web-api.ts";

export const ENVIRONMENT_PATH = `${LOCAL_FOLDER}/cloud/environment`;

const PERSONAL = {
  route: z.enum(["self-hosted", "routine", "cloud"]).optional().describe("How sessions are started."),
  routine: z
    .string()
    .regex(/^trig_[\w-]+$/, "expected the routine's id alone, which starts with trig_")
    .optional()
    .describe("The routine's id."),
  token: TokenSource.optional().describe("Where the routine's token is read from."),
  baseUrl: BaseUrl.prefault("https://api.anthropic.com").describe("Where the routine is fired."),
};

export interface Routine {
  readonly name: "routine";
  readonly url: string;
  readonly token: TokenSource;
}

export type Route =
  Routine | { readonly name: "self-hosted"; readonly environment: string } | { readonly name: "cloud" };

/** What a person writes to pick each route. */
export function howToPick(connector: string): Record<Route["name"], string> {
  const write = (keys: string): string => `put { "connectors": { "${connector}": { ${keys} } } } in ${SETTINGS_PATH}`;
  return {
    "self-hosted": `put your environment's id (ccpool_…) in ${ENVIRONMENT_PATH}`,
    routine: write('"route": "routine", "routine": "trig_…", "token": { "variable": "CLAUDE_ROUTINE_TOKEN" }'),
    cloud: write('"route": "cloud"'),
  };
}

/** The route that the person named, or else the only one that their settings describe. `cloud` is never assumed. */
export async function readRoute(connector: string, root: string): Promise<Route> {
  const { route, routine, token, baseUrl } = await readPersonal(connector, root, PERSONAL);
  const environment = await readEnvironmentId(root);
  const isSelfHosted = /^ccpool_[\w-]+$/.test(environment);
  const isRoutine = routine !== undefined || token !== undefined;
  if (!route && isSelfHosted === isRoutine) {
    const ways = Object.entries(howToPick(connector)).map(([name, how]) => `${name}: ${how}`);
    const found = isRoutine ? "Both a routine and a self-hosted environment are set up." : ways.join("\n");
    const unusable = environment && !isSelfHosted ? `${ENVIRONMENT_PATH} holds no self-hosted id.\n` : "";
    throw refusal("host-route-unknown", { connector }, unusable + found);
  }
  const name = route ?? (isRoutine ? "routine" : "self-hosted");
  if (name === "cloud") return { name };
  if (name === "self-hosted") {
    if (isSelfHosted) return { name, environment };
    const code = environment ? "host-environment-wrong-kind" : "host-environment-unknown";
    throw refusal(
      code,
      { connector },
      "The self-hosted route needs an id that starts with ccpool_. For an env_ one, use the routine route.",
    );
  }
  if (!routine || !token) {
    const problem = `connectors.${connector}.${routine ? "token" : "routine"}: the routine route needs it`;
    throw refusal("bad-config", { file: SETTINGS_PATH, problem });
  }
  return { name, token, url: `${baseUrl}/v1/claude_code/routines/${routine}/fire` };
}

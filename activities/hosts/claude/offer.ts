import { isRefusal } from "../../../domain/refusal.ts";
import type { Offer } from "../host.ts";
import { howToPick, readRoute } from "./route.ts";
import { SAVED_PROMPT } from "./routine.ts";
import { type Account, LOG_IN, requireLogin, requireTool } from "./tool.ts";

const PLANS_WITH_SELF_HOSTING = /team|enterprise/i;

/** Recommends a route, and leaves the choice to the person. */
export async function offerRoutes(connector: string, root: string): Promise<Offer<Record<string, never>>> {
  const ifRefused = (error: unknown): undefined => {
    if (!isRefusal(error)) throw error;
  };
  const route = await readRoute(connector, root).catch(ifRefused);
  const account = await requireTool(connector)
    .then((tool) => requireLogin(connector, tool))
    .catch(ifRefused);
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

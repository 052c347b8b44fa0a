import type * as z from "zod";
import type { Diagnosis } from "../../../domain/diagnosis.ts";
import { ifRefused, refusal } from "../../../domain/refusal.ts";
import type { ForgeApi } from "../../forges/api.ts";
import { readWorkflowState, requireSecret } from "../../forges/github/actions.ts";
import { type Checkout, openCheckout } from "../../git/checkout.ts";
import { offerElsewhere, openGithubApi } from "../github-origin.ts";
import { diagnosisOf, type Offer } from "../host.ts";
import { type Agent, PRESETS, Settings, workflowFile, workflowPath } from "./workflow.ts";

export const KIND = "github-actions";

export function openActions(checkout: Checkout): Promise<ForgeApi> {
  return openGithubApi(KIND, checkout);
}

export async function requireWorkflow(api: ForgeApi, connector: string): Promise<void> {
  const file = workflowFile(connector);
  const state = await readWorkflowState(api, file, workflowPath(connector));
  if (state !== "active")
    throw refusal("host-refused", { connector }, `The workflow is ${state}. Run \`gh workflow enable ${file}\`.`);
}

/** False proves nothing: the secret may be the organisation's, or this login may not read the names. */
async function seesSecret(root: string, agent: Agent): Promise<boolean> {
  const asking = openCheckout(root)
    .then(openActions)
    .then((api) => requireSecret(api, PRESETS[agent].secret));
  return (await asking.then(() => true, ifRefused())) ?? false;
}

function addSecret(agent: Agent): string {
  return `Give the repository the agent's API key: \`gh secret set ${PRESETS[agent].secret}\`.`;
}

export async function offerWorkflow(root: string, typed = "claude"): Promise<Offer<z.input<typeof Settings>>> {
  const elsewhere = await offerElsewhere(KIND, root);
  if (elsewhere) return elsewhere;
  const settings = Settings.safeParse({ agent: typed.trim() }).data;
  if (!settings) {
    const flags = Object.keys(PRESETS).map((agent) => `\`--agent ${agent}\``);
    return { settings, isReady: false, advice: [`Pick the workflow's agent with ${flags.join(" or ")}.`] };
  }
  const isReady = await seesSecret(root, settings.agent);
  return { settings, isReady, advice: isReady ? [] : [addSecret(settings.agent)] };
}

export async function diagnoseWorkflow(connector: string, agent: Agent, checkout: Checkout): Promise<Diagnosis[]> {
  const workflow = await diagnosisOf(`${connector} workflow`, async () => {
    await requireWorkflow(await openActions(checkout), connector);
    return `${workflowFile(connector)} is active.`;
  });
  if (workflow.status !== "ok") return [workflow];
  const name = `${connector} key`;
  const { secret } = PRESETS[agent];
  if (await seesSecret(checkout.root, agent)) return [workflow, { name, status: "ok", detail: `${secret} is set.` }];
  const detail = `No repository secret ${secret} can be seen. One of the organisation's would also do.`;
  return [workflow, { name, status: "warn", detail, fix: addSecret(agent) }];
}

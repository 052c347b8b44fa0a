import * as z from "zod";
import type { Diagnosis } from "../../../domain/diagnosis.ts";
import { isRefusal, refusal } from "../../../domain/refusal.ts";
import { type Forge, openForge } from "../../forge/client.ts";
import { type Checkout, openCheckout } from "../../git/checkout.ts";
import { diagnosisOf } from "../diagnosis.ts";
import type { Offer } from "../host.ts";
import { type Agent, PRESETS, Settings } from "./presets.ts";
import { workflowFile, workflowPath } from "./workflow.ts";

export async function requireWorkflow(forge: Forge, connector: string): Promise<void> {
  const file = workflowFile(connector);
  const { state } = await forge
    .get(`actions/workflows/${file}`, z.object({ state: z.string() }))
    .catch(async (error: unknown) => {
      if (!isRefusal(error, "forge-not-found")) throw error;
      // This refuses in its turn where it is the repository that cannot be seen.
      const repository = await forge.get("", z.object({ default_branch: z.string() }));
      throw refusal("setup-unpushed", { file: workflowPath(connector), branch: repository.default_branch });
    });
  if (state !== "active")
    throw refusal("host-refused", { connector }, `The workflow is ${state}. Run \`gh workflow enable ${file}\`.`);
}

/** False proves nothing: the secret may be the organisation's, or this login may not read the names. */
async function seesSecret(root: string, agent: Agent): Promise<boolean> {
  try {
    await (await openForge(await openCheckout(root))).get(`actions/secrets/${PRESETS[agent].secret}`, z.unknown());
    return true;
  } catch (error) {
    if (isRefusal(error)) return false;
    throw error;
  }
}

function addSecret(agent: Agent): string {
  return `Give the repository the agent's API key: \`gh secret set ${PRESETS[agent].secret}\`.`;
}

export async function offerWorkflow(root: string, typed = "claude"): Promise<Offer<z.input<typeof Settings>>> {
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
    await requireWorkflow(await openForge(checkout), connector);
    return `${workflowFile(connector)} is active.`;
  });
  if (workflow.status !== "ok") return [workflow];
  const name = `${connector} key`;
  const { secret } = PRESETS[agent];
  if (await seesSecret(checkout.root, agent)) return [workflow, { name, status: "ok", detail: `${secret} is set.` }];
  const detail = `No repository secret ${secret} can be seen. One of the organisation's would also do.`;
  return [workflow, { name, status: "warn", detail, fix: addSecret(agent) }];
}

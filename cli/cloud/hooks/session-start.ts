import { repositoryRoot } from "../../../activities/git/checkout.ts";
import type { Connector } from "../../../activities/hosts/host.ts";
import { setUp } from "../../../activities/machine/setup.ts";
import { findPlace } from "../../../activities/session/place.ts";
import type { Config } from "../../../domain/config.ts";
import { asRefusal, withDetail } from "../../../domain/refusal.ts";
import { withChecklist } from "../../checklist/recall.ts";
import { describeReason, type Outcome } from "../../output.ts";
import { hookFolder } from "./answer.ts";

/** What this prints is the first thing that the agent reads. Each section is a text, or empty. */
export async function run(): Promise<Outcome> {
  const root = await repositoryRoot(hookFolder()).catch(() => undefined);
  // Where the configuration cannot be read, no connector can recognise a session.
  const place = root === undefined ? undefined : await findPlace(root).catch(() => undefined);
  const sections =
    root && place?.connector
      ? await withChecklist(root, [await setUpSection(root, place.project.config, place.connector)])
      : [];
  return { json: { sections }, text: sections.join("\n\n") };
}

async function setUpSection(root: string, config: Config, connector: Connector): Promise<string> {
  const lines = ["abcd setup:"];
  // A failed hook's output would not reach the agent, who has to report it.
  await setUp(root, config, connector, (line) => lines.push(line)).catch((error: unknown) => {
    const { reason, detail } = asRefusal(error);
    lines.push(describeReason(withDetail(reason, detail)));
  });
  return lines.join("\n");
}

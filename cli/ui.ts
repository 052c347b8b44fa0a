import open from "open";
import { ensureHome, homePath } from "../activities/home/home.ts";
import { LOG_FOLDER } from "../domain/log-line.ts";
import { refusal } from "../domain/refusal.ts";
import { greetWorker } from "../workers/control.ts";
import { ifNotFound } from "../workers/expected-errors.ts";
import { ensureRunning } from "../workers/life-cycle.ts";
import { ensureServer } from "../workers/server/embedded.ts";
import { withLifeCycleLock } from "../workers/server/state.ts";
import { externalTarget } from "../workers/target.ts";
import { withTemporal } from "../workers/temporal.ts";
import { entryUrl } from "../workers/ui-front.ts";
import { handOffId } from "../workflows/contract.ts";
import { locateItem } from "./hand-offs/item.ts";
import { note, type Outcome } from "./output.ts";

export async function run(typed: string | undefined, { json }: { json?: true }): Promise<Outcome> {
  const external = externalTarget();
  if (external) throw refusal("not-embedded", { address: external.address });
  await ensureHome();
  const { uiPort } = await withLifeCycleLock(() => ensureServer(note, true));
  await ensureRunning([], note);
  const page = typed === undefined ? "" : await pageOf(typed);
  const frontPort = (await greetWorker({ keys: [], environment: {}, uiPort }))?.frontPort;
  if (!frontPort) throw refusal("start-failed", { process: "Web UI", log: homePath(LOG_FOLDER, "worker.out") });
  const url = entryUrl(frontPort, page);
  if (!json && process.stdout.isTTY) await open(url).catch(() => note("No browser could be opened."));
  return { json: { url }, text: `The Temporal Web UI is at ${url}\nIt stays on until \`abcd server stop\`.` };
}

/** The tab that tells the item's newest hand-off in words. */
async function pageOf(typed: string): Promise<string> {
  const { checkout, item } = await locateItem(typed);
  const newest = await withTemporal(checkout, { say: note }, ({ client, place }) =>
    client.workflow.getHandle(handOffId(place, item)).describe().catch(ifNotFound),
  );
  if (!newest) throw refusal("no-hand-off", { item });
  return `/${encodeURIComponent(newest.workflowId)}/${newest.runId}/user-metadata`;
}

import open from "open";
import { ensureHome, homeId } from "../activities/home/home.ts";
import { refusal } from "../domain/refusal.ts";
import { externalTarget } from "../workers/connection.ts";
import { ensureRunning } from "../workers/life-cycle.ts";
import { ensureServer } from "../workers/server/embedded.ts";
import { EMBEDDED_NAMESPACE } from "../workers/server/namespace.ts";
import { withLifeCycleLock } from "../workers/server/state.ts";
import { handOffId } from "../workflows/contract.ts";
import { locateItem } from "./hand-offs/item.ts";
import { note, type Outcome } from "./output.ts";

export async function run(typed: string | undefined, { json }: { json?: true }): Promise<Outcome> {
  const external = externalTarget();
  if (external) throw refusal("not-embedded", { address: external.address });
  await ensureHome();
  const page = typed === undefined ? "" : `/${encodeURIComponent(await workflowIdOf(typed))}`;
  const { uiPort } = await withLifeCycleLock(() => ensureServer(note, true));
  // A hand-off's page asks the worker for its details.
  await ensureRunning([], note);
  const url = `http://127.0.0.1:${uiPort}/namespaces/${EMBEDDED_NAMESPACE}/workflows${page}`;
  if (!json && process.stdout.isTTY) await open(url).catch(() => note("No browser could be opened."));
  return { json: { url }, text: `The Temporal Web UI is at ${url}\nIt stays on until the server stops.` };
}

async function workflowIdOf(typed: string): Promise<string> {
  const { checkout, item } = await locateItem(typed);
  return handOffId({ home: await homeId(), origin: checkout.originKey }, item);
}

import type { Checkout } from "../../activities/git/checkout.ts";
import { workingTree } from "../../activities/git/tree.ts";
import { requireSendable } from "../../activities/hand-off/sendable.ts";
import { recordRequest } from "../../activities/home/requests.ts";
import { readPersonalSettings } from "../../activities/project/personal.ts";
import { readProject } from "../../activities/project/project.ts";
import { Exit, type ExitCode } from "../../domain/exit.ts";
import type { Draft, HandOffRequest, SendRequest } from "../../domain/hand-off/request.ts";
import type { Row } from "../../domain/hand-off/row.ts";
import { hasEnded, isLaunching } from "../../domain/hand-off/states.ts";
import { exitCodeOf, isRefusal, refusal } from "../../domain/refusal.ts";
import { startHandOff } from "../../workers/hand-offs.ts";
import { withTemporal } from "../../workers/temporal.ts";
import { note } from "../output.ts";
import { follow } from "./follow.ts";
import { openRun } from "./open-run.ts";
import { detailedRow, requireHandOffs } from "./rows.ts";

export interface Sent {
  readonly row: Row;
  readonly exit: ExitCode;
}

/** Records the request and starts its workflow. Gives undefined when the item's hand-off is running already. */
export async function start<Kind extends HandOffRequest>(
  checkout: Checkout,
  draft: Draft<Kind>,
): Promise<Kind | undefined> {
  const request = await recordRequest<Kind>(checkout, draft);
  const isStarted = await withTemporal(checkout, { requests: [request.id], say: note }, ({ client, place }) =>
    startHandOff(client, place, request),
  );
  return isStarted ? request : undefined;
}

/** Sends one item, and returns once its session is launched or refused. A second send finds the first. */
export async function sendItem(checkout: Checkout, draft: Draft<SendRequest>): Promise<Sent> {
  const { item } = draft;
  let request: SendRequest | undefined;
  if (!(await openRun(checkout, item))) {
    // The workflow checks again. Checking here too means that a refusal starts nothing, and hides no earlier run.
    await requireValidHere(checkout.root);
    const { isReserved } = await requireSendable(checkout, draft);
    if (isReserved && (await requireHandOffs(checkout, item))[0]?.lost) throw refusal("workflow-lost", { item });
    request = await start<SendRequest>(checkout, draft);
  }
  if (!request) note(`${item} was already on its way, so nothing new was started.`);
  const run = await follow(checkout, item, {
    request: request?.id,
    until: ({ progress: { state } }) => !isLaunching(state) && !hasEnded(state),
  });
  const row = await detailedRow(item, run);
  if (row.state === "unconfirmed") return { row, exit: Exit.pending };
  const isLaunched = row.timeline.some(({ state }) => ["working", "unconfirmed", "handed-back"].includes(state));
  return { row, exit: isLaunched || !row.reason ? Exit.done : exitCodeOf(row.reason) };
}

/** Origin's configuration is the one that counts, but a fault in this copy should be heard of now, not hours later. */
export async function requireValidHere(root: string): Promise<void> {
  await readPersonalSettings(root);
  await readProject(workingTree(root)).catch((error: unknown) => {
    if (!isRefusal(error, "not-initialised")) throw error;
  });
}

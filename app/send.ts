import { requireSendable, requireSetUp } from "../activities/hand-off/sendable.ts";
import { loadEmbargo } from "../adapters/embargo/store.ts";
import { post } from "../adapters/forges/post.ts";
import type { Checkout } from "../adapters/git/checkout.ts";
import { workingTree } from "../adapters/git/tree.ts";
import { recordRequest } from "../adapters/home/requests.ts";
import { readProject } from "../adapters/project/project.ts";
import { requireClean, shortenHomes } from "../adapters/scan/text.ts";
import { trackerOf } from "../adapters/trackers/registry.ts";
import { readPersonalSettings } from "../adapters/working-copy/settings.ts";
import { Exit, type ExitCode } from "../domain/exit.ts";
import { ISSUE_MAX_CHARACTERS } from "../domain/forge/issue.ts";
import type { Draft, HandOffRequest, SendRequest } from "../domain/hand-off/request.ts";
import type { Row } from "../domain/hand-off/row.ts";
import { hasEnded, isLaunching } from "../domain/hand-off/states.ts";
import { type ItemId, parseItemId } from "../domain/ids.ts";
import { exitCodeOf, ifRefused, misuse, refusal } from "../domain/refusal.ts";
import { oneLine } from "../domain/text.ts";
import { currentCheckout } from "./checkout.ts";
import type { ItemResult } from "./each-item.ts";
import { forEachItem } from "./each-item.ts";
import { findRunAtWork, followHandOff } from "./follow.ts";
import { requireHandOffs, rowOfRun } from "./rows/hand-offs.ts";
import { onTemporal } from "./temporal.ts";
import { ui } from "./ui.ts";

export interface SendResult {
  readonly row: Row;
  readonly exit: ExitCode;
}

/** Records the request and starts its workflow. Gives undefined when the item's hand-off is running already. */
export async function startRequest<Kind extends HandOffRequest>(
  checkout: Checkout,
  draft: Draft<Kind>,
): Promise<Kind | undefined> {
  const request = await recordRequest<Kind>(checkout, draft);
  const isStarted = await onTemporal(checkout, (temporal) => temporal.startHandOff(request), [request.id]);
  return isStarted ? request : undefined;
}

/** Sends one item, and returns once its session is launched or refused. A second send finds the first. */
export async function sendItem(checkout: Checkout, draft: Draft<SendRequest>): Promise<SendResult> {
  const { item } = draft;
  let request: SendRequest | undefined;
  if (!(await findRunAtWork(checkout, item))) {
    // The workflow checks again. Checking here too means that a refusal starts nothing, and hides no earlier run.
    await requireValidHere(checkout.root);
    const { isReserved } = await requireSendable(checkout, draft);
    if (isReserved && (await requireHandOffs(checkout, item))[0]?.lost) throw refusal("workflow-lost", { item });
    request = await startRequest<SendRequest>(checkout, draft);
  }
  if (!request) ui.note(`${item} was already on its way, so nothing new was started.`);
  const run = await followHandOff(checkout, item, {
    request: request?.id,
    until: ({ progress: { state } }) => !isLaunching(state) && !hasEnded(state),
  });
  const row = await rowOfRun(checkout, run);
  if (row.state === "unconfirmed") return { row, exit: Exit.pending };
  const isLaunched = row.timeline.some(({ state }) => ["working", "unconfirmed", "handed-back"].includes(state));
  return { row, exit: isLaunched || !row.reason ? Exit.done : exitCodeOf(row.reason) };
}

/** Origin's configuration is the one that counts, but a fault in this copy should be heard of now, not hours later. */
async function requireValidHere(root: string): Promise<void> {
  await readPersonalSettings(root);
  await readProject(workingTree(root)).catch(ifRefused("not-initialised"));
}

export interface SendOptions {
  readonly connector?: string;
  readonly note?: string;
  readonly allowToolingChanges?: true;
  readonly confirmOutsider?: true;
  readonly task?: string;
  readonly confirm?: string;
}

export function sendItems(typed: readonly string[], options: SendOptions): Promise<ItemResult[]> {
  return forEachItem(typed, ({ checkout, item }) => send(checkout, item, options));
}

export async function sendTask(task: string, options: SendOptions): Promise<SendResult> {
  const checkout = await currentCheckout();
  // The text is the person's own, even where the forge does not count them as a maintainer.
  return send(checkout, await fileTask(checkout, task, options), { ...options, confirmOutsider: true });
}

export async function draftFor(checkout: Checkout, item: ItemId, options: SendOptions): Promise<Draft<SendRequest>> {
  const { connector, note, allowToolingChanges = false, confirmOutsider } = options;
  const confirmedText = confirmOutsider && (await trackerOf(item).pinText?.(checkout, item));
  return { kind: "send", item, connector, note, allowToolingChanges, confirmedText };
}

async function send(checkout: Checkout, item: ItemId, options: SendOptions): Promise<SendResult> {
  return sendItem(checkout, await draftFor(checkout, item, options));
}

const TITLE_CHARACTERS = 80;
/** An issue's pinned text holds its title too. */
const LONGEST_TASK = ISSUE_MAX_CHARACTERS - 2 * TITLE_CHARACTERS;

/** Files a task as an issue. An issue cannot be taken back, so what could refuse its send is checked first. */
async function fileTask(checkout: Checkout, task: string, options: SendOptions): Promise<ItemId> {
  const body = task.trim();
  if (body === "" || body.length > LONGEST_TASK) {
    throw misuse("send", `--task takes a text of 1 to ${LONGEST_TASK} characters.`);
  }
  await requireValidHere(checkout.root);
  const { origin } = await requireSetUp(checkout, options.connector);
  await requireClean(shortenHomes(options.note ?? ""), "the note", await loadEmbargo(checkout.root, origin.base));

  const title = oneLine(body.replace(/\n.*/s, ""), TITLE_CHARACTERS);
  const { number, url } = await post(checkout, { operation: "issue-create", title, body }, options);
  ui.note(`Filed ${url}. To send it again, run \`abcd send ${number}\`: --task would file another.`);
  return parseItemId(String(number));
}

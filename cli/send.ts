import { type Checkout, openCheckout } from "../activities/git/checkout.ts";
import { readIssueItem } from "../activities/items/work-item.ts";
import { Exit } from "../domain/exit.ts";
import type { Draft, SendRequest } from "../domain/hand-off/request.ts";
import { rowOf } from "../domain/hand-off/row.ts";
import { type ItemId, isGithubItem } from "../domain/ids.ts";
import { asRefusal, exitCodeOf, refusal, withDetail } from "../domain/refusal.ts";
import { itemIn } from "./hand-offs/item.ts";
import { type Sent, sendItem } from "./hand-offs/start.ts";
import { fileTask } from "./hand-offs/task.ts";
import type { Outcome } from "./output.ts";
import { describeHandOff } from "./views/hand-off.ts";

export interface SendOptions {
  readonly connector?: string;
  readonly note?: string;
  readonly allowToolingChanges?: true;
  readonly confirmOutsider?: true;
  readonly task?: string;
  readonly confirm?: string;
}

export async function run(typed: string[], options: SendOptions): Promise<Outcome> {
  const misuse = (problem: string): Error => refusal("usage", { verb: "send", problem });
  if (options.task !== undefined) {
    if (typed.length > 0) throw misuse("Give items or --task, not both. Put the task's text in quotes.");
    return sendTask(options.task, options);
  }
  if (options.confirm !== undefined) throw misuse("--confirm goes with --task.");
  if (typed.length === 0) throw misuse("Name an item to send, or describe one with --task.");
  const checkout = await openCheckout(process.cwd());
  const items = [...new Set(await Promise.all(typed.map((text) => itemIn(checkout, text))))];
  const sent: Sent[] = [];
  for (const item of items) {
    const sending = send(checkout, item, options);
    sent.push(await (typed.length === 1 ? sending : sending.catch((error: unknown) => refused(item, error))));
  }
  const rows = sent.map(({ row }) => row);
  return {
    json: typed.length === 1 ? rows[0] : rows,
    text: rows.map((row) => describeHandOff(row)).join("\n\n"),
    exit: sent.find(({ exit }) => exit !== Exit.done)?.exit,
  };
}

async function sendTask(task: string, options: SendOptions): Promise<Outcome> {
  const checkout = await openCheckout(process.cwd());
  // The text is the person's own, even where GitHub does not count them as a maintainer.
  const { row, exit } = await send(checkout, await fileTask(checkout, task, options), {
    ...options,
    confirmOutsider: true,
  });
  return { json: row, text: describeHandOff(row), exit };
}

export async function draftFor(checkout: Checkout, item: ItemId, options: SendOptions): Promise<Draft<SendRequest>> {
  const { connector, note, allowToolingChanges = false, confirmOutsider } = options;
  const confirmedText =
    confirmOutsider && isGithubItem(item) ? (await readIssueItem(checkout, item)).record : undefined;
  return { kind: "send", item, connector, note, allowToolingChanges, confirmedText };
}

export async function send(checkout: Checkout, item: ItemId, options: SendOptions): Promise<Sent> {
  return sendItem(checkout, await draftFor(checkout, item, options));
}

/** Among several items, one that is refused never stops the rest. */
function refused(item: ItemId, error: unknown): Sent {
  const { reason, detail } = asRefusal(error);
  return {
    row: { ...rowOf(item, undefined, undefined), state: "refused", reason: withDetail(reason, detail) },
    exit: exitCodeOf(reason),
  };
}

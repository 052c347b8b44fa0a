import { setTimeout as delay } from "node:timers/promises";
import { currentCheckout } from "../app/checkout.ts";
import { type Listing, readHandOffs, warnUnread } from "../app/rows/hand-offs.ts";
import { Exit } from "../domain/exit.ts";
import type { State } from "../domain/hand-off/states.ts";
import { misuse } from "../domain/refusal.ts";
import { inert } from "../domain/text.ts";
import type { Outcome } from "./output.ts";
import { describeList, inListOrder } from "./views/list.ts";

interface Options {
  readonly state?: readonly State[];
  readonly watch?: true;
  readonly everywhere?: true;
  readonly json?: true;
}

const WATCH_EVERY_MS = 3_000;

export async function run(options: Options): Promise<Outcome> {
  if (options.everywhere) return (await import("./everywhere.ts")).list(options.state);
  const checkout = await currentCheckout();
  if (options.watch) return watch(() => readHandOffs(checkout), options);
  const listing = await readHandOffs(checkout);
  warnUnread(listing.unread);
  // With nothing to list, an unread source must not pass for "no hand-offs".
  const isBlind = listing.handOffs.length === 0 && listing.unread.length > 0;
  return { ...(await view(listing, options)), ...(isBlind ? { text: "", exit: Exit.refused } : {}) };
}

async function view({ handOffs }: Listing, { state }: Options): Promise<Outcome> {
  const rows = inListOrder(handOffs.map(({ row }) => row).filter((row) => state?.includes(row.state) ?? true));
  if (state && rows.length === 0 && handOffs.length > 0)
    return { json: rows, text: `No hand-off is ${state.join(" or ")}.\nNext: \`abcd list\` shows them all.` };
  return { json: rows, text: await describeList(rows, process.stdout.columns || Infinity, new Date()) };
}

async function watch(read: () => Promise<Listing>, options: Options): Promise<never> {
  if (options.json || !process.stdout.isTTY)
    throw misuse("list", "--watch needs a terminal, and cannot go with --json.");
  const { default: logUpdate } = await import("log-update");
  for (;;) {
    const listing = await read();
    const unread = listing.unread.map(({ source, refusal: { reason } }) => `Left out ${source}: ${reason.message}`);
    logUpdate(inert([...unread, (await view(listing, options)).text, "Ctrl-C stops watching."].join("\n")));
    await delay(WATCH_EVERY_MS);
  }
}

import type { Checkout } from "../../activities/git/checkout.ts";
import { lastLaunches } from "../../activities/hand-off/last-launches.ts";
import { logsOf } from "../../activities/home/requests.ts";
import { logTail } from "../../activities/system/log-tail.ts";
import { refusal } from "../../domain/refusal.ts";
import { indented } from "../../domain/text.ts";
import type { HandOff } from "../hand-offs/rows.ts";
import type { Outcome } from "../output.ts";

/** The end of each log of the newest run, under its path. A whole log can be far too long for a terminal. */
export async function showLogs(checkout: Checkout, { row: { item }, run }: HandOff): Promise<Outcome> {
  const request = run?.progress.request ?? (await lastLaunches(checkout, [item])).get(item)?.id;
  const paths = request ? await logsOf(request) : [];
  if (paths.length === 0) throw refusal("no-log", { item });
  const logs = await Promise.all(paths.map(async (path) => ({ path, tail: await logTail(path) })));
  const sections = logs.map(({ path, tail }) => `${path}\n${indented(tail || "(empty)")}`);
  return { json: { item, logs }, text: sections.join("\n\n") };
}

import { locateItem } from "../hand-offs/item.ts";
import { readHandOff } from "../hand-offs/rows.ts";
import type { Outcome } from "../output.ts";
import { showDiff } from "./diff.ts";
import { showLogs } from "./logs.ts";
import { showStory } from "./story.ts";

export async function run(typed: string, options: { diff?: true; log?: true }): Promise<Outcome> {
  const { checkout, item } = await locateItem(typed);
  const handOff = await readHandOff(checkout, item);
  if (options.diff) return showDiff(checkout, handOff);
  if (options.log) return showLogs(checkout, handOff);
  return showStory(checkout, handOff);
}

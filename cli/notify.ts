import { hintHandBack } from "../workers/hand-offs.ts";
import { currentTarget } from "../workers/life-cycle.ts";
import { withTarget } from "../workers/temporal.ts";
import { locateItem } from "./hand-offs/item.ts";
import { readInput } from "./input.ts";
import type { Outcome } from "./output.ts";

/** Sessions run this, so it starts nothing and gives the worker no environment. */
export async function run(typed: string, { onInput }: { onInput?: true }): Promise<Outcome> {
  const { checkout, item } = await locateItem(typed);
  const isWanted = !onInput || (await readInput("-")).length > 0;
  const target = isWanted && (await currentTarget());
  const count = target
    ? await withTarget(target, checkout, ({ client, place }) => hintHandBack(client, place, item))
    : 0;
  const text =
    count > 0
      ? `The hand-off of ${item} will look for its report now.\nNext: follow it with \`abcd wait ${item}\`.`
      : `No running hand-off of ${item} was reached. A report on origin is found without this.\nNext: see its state with \`abcd show ${item}\`.`;
  return { json: { item, signalled: count > 0 }, text };
}

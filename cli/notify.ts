import { locateItem } from "../app/checkout.ts";
import { notifyHandOffs } from "../app/temporal.ts";
import { readInput } from "./input.ts";
import type { Outcome } from "./output.ts";

export async function run(typed: string, { onInput }: { onInput?: true }): Promise<Outcome> {
  const located = await locateItem(typed);
  const { item } = located;
  const signalled = (!onInput || (await readInput("-")).length > 0) && (await notifyHandOffs(located));
  const text = signalled
    ? `The hand-off of ${item} will look for its report now.\nNext: follow it with \`abcd wait ${item}\`.`
    : `No running hand-off of ${item} was reached. abcd finds a report on origin even without \`abcd notify\`.\nNext: see its state with \`abcd show ${item}\`.`;
  return { json: { item, signalled }, text };
}

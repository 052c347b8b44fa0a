import { currentCheckout, itemsIn } from "../app/checkout.ts";
import { landItems } from "../app/land/land.ts";
import { misuse } from "../domain/refusal.ts";
import type { Outcome } from "./output.ts";
import { landOutcome } from "./views/land.ts";

interface Options {
  readonly all?: true;
  readonly dryRun?: true;
  readonly squash?: true;
  readonly push?: true;
  readonly pullRequest?: true;
}

export async function run(typed: string[], { all, dryRun, squash, push, pullRequest }: Options): Promise<Outcome> {
  if (all && typed.length > 0) throw misuse("land", "Name items or give --all, not both.");
  if (!all && typed.length === 0)
    throw misuse("land", "Name the items to land, or give --all for every one that has passed.");
  const checkout = await currentCheckout();
  const options = {
    dryRun,
    squash: squash === true,
    delivery: push ? "push" : pullRequest ? "pull-request" : "branch",
  } as const;
  return landOutcome(await landItems(checkout, all ? "all" : await itemsIn(checkout, typed), options), options);
}

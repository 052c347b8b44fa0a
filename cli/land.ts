import { currentCheckout, itemsIn } from "../app/checkout.ts";
import { landItems } from "../app/land/land.ts";
import { misuse } from "../domain/refusal.ts";
import { readBody } from "./input.ts";
import type { Outcome } from "./output.ts";
import { landOutcome } from "./views/land.ts";

interface Options {
  readonly all?: true;
  readonly dryRun?: true;
  readonly squash?: true;
  readonly push?: true;
  readonly pullRequest?: true;
  readonly title?: string;
  readonly bodyFile?: string;
  readonly signoff?: true;
  readonly branch?: string;
}

export async function run(typed: string[], flags: Options): Promise<Outcome> {
  const { all, dryRun, squash, push, pullRequest, title, bodyFile, signoff, branch } = flags;
  if (!pullRequest && (title ?? bodyFile) !== undefined)
    throw misuse("land", "--title and --body-file need --pull-request.");
  if (all && typed.length > 0) throw misuse("land", "Name items or give --all, not both.");
  if (!all && typed.length === 0)
    throw misuse("land", "Name the items to land, or give --all for every one that has passed.");
  const checkout = await currentCheckout();
  const options = {
    dryRun,
    title,
    body: await readBody(bodyFile),
    signoff,
    branch,
    squash: squash === true,
    delivery: push ? "push" : pullRequest ? "pull-request" : "branch",
  } as const;
  return landOutcome(await landItems(checkout, all ? "all" : await itemsIn(checkout, typed), options), options);
}

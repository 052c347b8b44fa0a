import { takeInAdvisories } from "../../activities/embargo/intake.ts";
import { openCheckout } from "../../activities/git/checkout.ts";
import type { Outcome } from "../output.ts";

export async function run(): Promise<Outcome> {
  const intake = await takeInAdvisories(await openCheckout(process.cwd()));
  // Even the number of advisories is private, so the answer is the same for none as for many.
  return { json: intake, text: `The embargo store now has the advisories of ${intake.repo} that your login can see.` };
}

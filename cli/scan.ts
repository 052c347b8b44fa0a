import { homeHasStores, loadEmbargoOffline, loadEmbargoWithoutOrigin } from "../activities/embargo/store.ts";
import { openCheckout, repositoryRoot } from "../activities/git/checkout.ts";
import { scanBytes } from "../activities/scan/text.ts";
import { isRefusal } from "../domain/refusal.ts";
import type { Embargo } from "../domain/scan/embargo.ts";
import { describeFindings, exitCodeFor } from "../domain/scan/finding.ts";
import { readInput, SCANNED_MAX_MIB } from "./input.ts";
import type { Outcome } from "./output.ts";

export async function run(file: string): Promise<Outcome> {
  const findings = await scanBytes(await readInput(file, SCANNED_MAX_MIB), file, await embargoHere());
  return { json: { findings }, text: describeFindings(findings) || "No findings.", exit: exitCodeFor(findings) };
}

async function embargoHere(): Promise<Embargo | undefined> {
  if (!(await homeHasStores())) return undefined;
  try {
    return await loadEmbargoOffline(await openCheckout(process.cwd()));
  } catch (error) {
    // A repository that git will not open, such as another user's, may still have a store.
    const isOutside = isRefusal(error, "no-repository") && error.detail?.includes("not a git repository");
    if (isOutside) return undefined;
    if (!isRefusal(error, "no-origin", "no-default-branch")) throw error;
    return loadEmbargoWithoutOrigin(await repositoryRoot(process.cwd()));
  }
}

import { type Intake, takeInAdvisories } from "../adapters/embargo/intake.ts";
import { homeHasStores, loadEmbargoOffline, loadEmbargoWithoutOrigin } from "../adapters/embargo/store.ts";
import { openForge } from "../adapters/forges/registry.ts";
import { maskText, scanBytes, UNDECODABLE } from "../adapters/scan/text.ts";
import { isRefusal } from "../domain/refusal.ts";
import type { Embargo } from "../domain/scan/embargo.ts";
import type { Finding } from "../domain/scan/finding.ts";
import { currentCheckout, currentRoot } from "./checkout.ts";

export async function scanInput(bytes: Uint8Array, file: string): Promise<Finding[]> {
  return scanBytes(bytes, file, await embargoHere());
}

/** For what the person typed, which may be a credential in the wrong place. */
export function maskTyped(text: string): Promise<string> {
  return maskText(text);
}

/** `read` gives a file's bytes. */
export async function findEmbargoed(
  files: readonly string[],
  read: (file: string) => Promise<Uint8Array>,
): Promise<{ findings: Finding[]; hasStore: boolean }> {
  const embargo = await loadEmbargoOffline(await currentCheckout());
  const found: Finding[][] = [];
  for (const file of new Set(files)) {
    const bytes = await read(file);
    if (embargo) found.push(await scanBytes(bytes, file, embargo));
  }
  return {
    findings: found.flat().filter(({ rule }) => rule === "embargo" || rule === UNDECODABLE),
    hasStore: embargo !== undefined,
  };
}

export async function updateEmbargo(): Promise<Intake> {
  const checkout = await currentCheckout();
  return takeInAdvisories(checkout, await openForge(checkout));
}

async function embargoHere(): Promise<Embargo | undefined> {
  if (!(await homeHasStores())) return undefined;
  try {
    return await loadEmbargoOffline(await currentCheckout());
  } catch (error) {
    // A repository that git will not open, such as another user's, may still have a store.
    const isOutside = isRefusal(error, "no-repository") && error.detail?.includes("not a git repository");
    if (isOutside) return undefined;
    if (!isRefusal(error, "no-origin", "no-default-branch")) throw error;
    return loadEmbargoWithoutOrigin(await currentRoot());
  }
}

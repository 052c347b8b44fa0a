import { join } from "node:path";
import * as z from "zod";
import { BEFORE_NUMBER } from "../../domain/branches.ts";
import type { ItemId } from "../../domain/ids.ts";
import { readStored, writeStored } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import type { Checkout } from "./checkout.ts";

const Names = z.record(z.string(), z.string());
export type LandingNames = z.infer<typeof Names>;

function fileIn({ gitFolder }: Checkout): string {
  return join(gitFolder, "abcd-landing-names.json");
}

/** By item, the branch on origin that the person has chosen in place of `collect/<item>`. */
export async function readLandingNames(checkout: Checkout): Promise<LandingNames> {
  return (await readStored(fileIn(checkout), Names)) ?? {};
}

export function nameLanding(checkout: Checkout, item: ItemId, branch: string): Promise<void> {
  return withLock(fileIn(checkout), async () =>
    writeStored(fileIn(checkout), { ...(await readLandingNames(checkout)), [item]: branch }),
  );
}

/** The chosen name that this branch has, or succeeds with a number. */
export function landingNameOf(branch: string, names: LandingNames): string | undefined {
  return Object.values(names).find((name) => name === branch || name + BEFORE_NUMBER === branch.replace(/\d+$/, ""));
}

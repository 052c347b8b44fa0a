import { isRefusal, refusal } from "../../domain/refusal.ts";
import { afterIntake, afterUpdate, EMPTY_STATE, type ListedAdvisory } from "../../domain/scan/embargo-state.ts";
import { utcSeconds } from "../../domain/text.ts";
import type { Checkout } from "../git/checkout.ts";
import { rootCommits } from "../git/commits.ts";
import { fetchOrigin } from "../git/fetch.ts";
import { ensureHome, homePath } from "../home/home.ts";
import { writeStored } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { embargoStateFile, readEmbargoState } from "./state.ts";
import { existingStores, findStores, storePlaces } from "./store.ts";

export interface Intake {
  readonly repo: string;
  readonly intakeAt: string;
}

/** Brings the repository's stores up to date with its advisories, and makes a store if it has none. */
export async function takeInAdvisories(
  checkout: Checkout,
  forge: { repo: string; listAdvisories(): Promise<ListedAdvisory[]> },
): Promise<Intake> {
  const { base } = await fetchOrigin(checkout);
  const roots = await rootCommits(checkout.root, base);
  const places = await storePlaces(checkout.root, roots);
  const earlier = (await findStores(checkout.root, roots)).filter((store) => !places.includes(store));
  const listed = await forge.listAdvisories();
  const intake = { repo: forge.repo, intakeAt: utcSeconds(new Date()) };
  try {
    await ensureHome();
    await withLock(homePath("embargo-intake"), () => recordAdvisories(places, earlier, listed, intake));
  } catch (error) {
    // The system's own message would name the store's path.
    const problem = error instanceof Error && "code" in error ? String(error.code) : "an unknown fault";
    throw isRefusal(error) ? error : refusal("embargo-unwritable", { problem });
  }
  // This links a store that was made just now.
  await findStores(checkout.root, roots);
  return intake;
}

async function recordAdvisories(
  places: readonly string[],
  earlier: readonly string[],
  listed: readonly ListedAdvisory[],
  intake: Intake,
): Promise<void> {
  const existing = await existingStores(places);
  const states = await Promise.all(existing.map(readEmbargoState));
  const earlierStates = await Promise.all(
    earlier.map(async (store) => ({ store, state: await readEmbargoState(store) })),
  );
  for (const [index, store] of (existing.length > 0 ? existing : places.slice(0, 1)).entries()) {
    const state = afterIntake(states[index] ?? EMPTY_STATE, listed, intake.repo, intake.intakeAt);
    await writeStored(embargoStateFile(store), state);
  }
  for (const { store, state } of earlierStates)
    await writeStored(embargoStateFile(store), afterUpdate(state, listed, intake.intakeAt));
}

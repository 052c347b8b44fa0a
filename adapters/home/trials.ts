import { randomBytes } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { CommitId, ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { namesIn, readStored, writeStored } from "../system/files.ts";
import { ensureHome, homePath } from "./home.ts";
import type { ItemRequest } from "./requests.ts";

const StoredTrial = z.object({
  item: ItemId,
  /** The person's own commit. */
  head: CommitId,
  /** Its child, which adds abcd and the item. */
  setUp: CommitId,
});

export interface TrialPaths {
  readonly name: string;
  readonly folder: string;
  /** The scratch checkout, whose origin is a bare copy beside it. */
  readonly root: string;
}

/** One `abcd try`. */
export type Trial = TrialPaths & z.infer<typeof StoredTrial>;

function trialPaths(name: string): TrialPaths {
  const folder = homePath("try", name);
  return { name, folder, root: join(folder, "checkout") };
}

export async function newTrialPaths(): Promise<TrialPaths> {
  const paths = trialPaths(randomBytes(4).toString("hex"));
  await ensureHome();
  await mkdir(paths.folder, { recursive: true });
  return paths;
}

export async function recordTrial(trial: Trial): Promise<void> {
  await writeStored(join(trial.folder, "trial.json"), StoredTrial.parse(trial));
}

export async function readTrial(name: string): Promise<Trial> {
  const paths = trialPaths(name);
  const stored = /^[0-9a-f]+$/.test(name) ? await readStored(join(paths.folder, "trial.json"), StoredTrial) : undefined;
  if (!stored) throw refusal("unknown-trial", { name });
  return { ...paths, ...stored };
}

/** Holds the time at which the branch was last made. */
export function deliveredPath({ folder }: Trial): string {
  return join(folder, "delivered-at");
}

export function trialBranch({ name }: Trial): string {
  return `abcd-try/${name}`;
}

/** One that is still being set up has no record yet, and is left out. */
export async function listTrials(): Promise<Trial[]> {
  const trials = await Promise.all(
    (await namesIn(homePath("try"))).map((name) => readTrial(name).catch(() => undefined)),
  );
  return trials.flatMap((trial) => trial ?? []);
}

export function isOfTrial({ checkout }: ItemRequest, { name }: Trial): boolean {
  // By its end, since git names the checkout through no symbolic link.
  return checkout.endsWith(join("try", name, "checkout"));
}

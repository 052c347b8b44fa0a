import { randomBytes } from "node:crypto";
import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { CommitId, ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { ensureHome, homePath } from "../home/home.ts";
import { readStored, writeStored } from "../system/files.ts";

const Stored = z.object({
  item: ItemId,
  /** The person's own commit. */
  head: CommitId,
  /** Its child, which adds abcd and the item. */
  setUp: CommitId,
});

export interface TrialPlace {
  readonly name: string;
  readonly folder: string;
  /** The scratch checkout, whose origin is a bare copy beside it. */
  readonly root: string;
}

/** One `abcd try`. */
export type Trial = TrialPlace & z.infer<typeof Stored>;

function placeOf(name: string): TrialPlace {
  const folder = homePath("try", name);
  return { name, folder, root: join(folder, "checkout") };
}

export async function newTrialPlace(): Promise<TrialPlace> {
  const place = placeOf(randomBytes(4).toString("hex"));
  await ensureHome();
  await mkdir(place.folder, { recursive: true });
  return place;
}

export async function recordTrial(trial: Trial): Promise<void> {
  await writeStored(join(trial.folder, "trial.json"), Stored.parse(trial));
}

export async function readTrial(name: string): Promise<Trial> {
  const place = placeOf(name);
  const stored = /^[0-9a-f]+$/.test(name) ? await readStored(join(place.folder, "trial.json"), Stored) : undefined;
  if (!stored) throw refusal("unknown-trial", { name });
  return { ...place, ...stored };
}

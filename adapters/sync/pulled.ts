import { dirname } from "node:path";
import type * as z from "zod";
import type { Checklist } from "../../domain/checklist/checklist.ts";
import type { CountedAttempt } from "../../domain/stats.ts";
import {
  CHECKLIST_NAME,
  HAND_OFFS_NAME,
  HandOffRecord,
  parseSyncedPath,
  SOURCE_NAME,
  Source,
} from "../../domain/sync.ts";
import { decode } from "../../domain/text.ts";
import type { Checkout } from "../git/checkout.ts";
import { rootCommits } from "../git/commits.ts";
import { homeId } from "../home/home.ts";
import { scanBytes } from "../scan/text.ts";
import { checkChecklist } from "../working-copy/checklist-scan.ts";
import { cloneOf, prepareClone, pull, readPulled } from "./repository.ts";
import { readSyncSettings, withSyncLock } from "./settings.ts";

// What the last sync pulled. It is checked as it is read, as a local file is.

export interface PulledChecklist {
  readonly source: Source;
  /** Its checkout's id, if that is on this machine. */
  readonly ownCopy: string | undefined;
  /** Undefined where it fails its checks. */
  readonly checklist: Checklist | undefined;
}

export async function shortRoots(root: string): Promise<string[]> {
  return (await rootCommits(root, "--remotes=origin")).map((commit) => commit.slice(0, 12));
}

/** Undefined for a file that is not clean, or not of that shape. */
export async function parseClean<Value>(
  bytes: Buffer | undefined,
  schema: z.ZodType<Value>,
): Promise<Value | undefined> {
  if (!bytes || (await scanBytes(bytes, "")).length > 0) return undefined;
  try {
    return schema.parse(JSON.parse(decode(bytes)));
  } catch {
    return undefined;
  }
}

/** One sync repository may serve several projects. */
async function projectMatcher({
  root,
  originKey,
}: Checkout): Promise<(path: string, roots?: readonly string[]) => boolean> {
  const ours = await shortRoots(root);
  return (path, roots = []) =>
    parseSyncedPath(path)?.project === originKey || roots.some((each) => ours.includes(each));
}

const LONGEST_LOCK_WAIT_MS = 20_000;

/** Does nothing while sync is off. */
export async function pullNow({ originKey }: Checkout): Promise<void> {
  const [settings, clone] = [await readSyncSettings(originKey), cloneOf(originKey)];
  if (settings)
    await withSyncLock(
      originKey,
      () => prepareClone(clone).then(() => pull(clone, settings.remote)),
      LONGEST_LOCK_WAIT_MS,
    );
}

export async function readPulledChecklists(checkout: Checkout): Promise<PulledChecklist[]> {
  const files = await readPulled(cloneOf(checkout.originKey), (path) => parseSyncedPath(path)?.copy !== undefined);
  if (files.length === 0) return [];
  const [isOurs, home] = [await projectMatcher(checkout), await homeId()];
  const pulled: PulledChecklist[] = [];
  for (const { path, bytes } of files.filter((file) => file.path.endsWith(CHECKLIST_NAME))) {
    const source = await parseClean(
      files.find((file) => file.path === `${dirname(path)}/${SOURCE_NAME}`)?.bytes,
      Source,
    );
    if (!isOurs(path, source?.roots)) continue;
    const { machine = "", copy } = parseSyncedPath(path) ?? {};
    const checked = source && bytes && (await checkChecklist(bytes));
    pulled.push({
      source: source ?? { roots: [], machine, folder: copy ?? "" },
      ownCopy: machine === home ? copy : undefined,
      checklist: checked?.is === "good" ? checked.checklist : undefined,
    });
  }
  return pulled;
}

/** The finished hand-offs of each other machine. Undefined for a record that fails its checks. */
export async function readPulledAttempts(checkout: Checkout): Promise<(CountedAttempt[] | undefined)[]> {
  const files = await readPulled(
    cloneOf(checkout.originKey),
    (path) => Boolean(parseSyncedPath(path)) && path.endsWith(HAND_OFFS_NAME),
  );
  if (files.length === 0) return [];
  const [isOurs, home] = [await projectMatcher(checkout), await homeId()];
  const records: (CountedAttempt[] | undefined)[] = [];
  for (const { path, bytes } of files.filter((file) => parseSyncedPath(file.path)?.machine !== home)) {
    const record = await parseClean(bytes, HandOffRecord);
    if (isOurs(path, record?.roots)) records.push(record?.attempts);
  }
  return records;
}

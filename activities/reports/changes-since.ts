import type { Config } from "../../domain/config.ts";
import { NOTHING_CHECKED, noteOnNewGates, notesOnItem } from "../../domain/hand-off/notes.ts";
import type { Progress } from "../../domain/hand-off/progress.ts";
import { type CommitId, type ItemId, isGithubItem, RequestId } from "../../domain/ids.ts";
import { gatesNotRun } from "../../domain/receipt.ts";
import { gatesPassed } from "../gates/receipts.ts";
import { revList } from "../git/commits.ts";
import type { Origin } from "../git/fetch.ts";
import { readStep } from "../hand-off/step-files.ts";

export interface Today {
  readonly base: CommitId;
  readonly config: Config | undefined;
  readonly record: { readonly blob?: string; readonly finished: boolean } | undefined;
}

/** For work that has not landed: how its item and the gates have changed on the default branch since. It asks no forge. */
export async function notesOnChanges(root: string, progress: Progress, today: Today): Promise<string[]> {
  return [...(await onItem(progress, today)), ...(await onGates(root, progress, today))];
}

async function onItem({ item, attempt }: Progress, { record }: Today): Promise<string[]> {
  const id = isGithubItem(item) ? undefined : RequestId.safeParse(attempt).data;
  const sent = id && (await readStep(id, "plan").catch(() => undefined))?.record;
  return sent ? notesOnItem(sent, { isClosed: record?.finished ?? true, record: record?.blob }) : [];
}

async function onGates(root: string, { item, state, landing }: Progress, { base, config }: Today): Promise<string[]> {
  const passed = state === "passed" && landing ? await gatesPassed(root, landing.commit, base) : undefined;
  if (!passed || !config) return [];
  const notRun = gatesNotRun(passed, config);
  return notRun.length > 0 ? [noteOnNewGates(item, notRun)] : passed.length === 0 ? [NOTHING_CHECKED] : [];
}

/** The items whose landing commit is built on a commit that the default branch no longer has. */
export async function withDroppedBases(
  root: string,
  origin: Origin,
  landings: readonly { item: ItemId; base?: CommitId }[],
): Promise<Set<ItemId>> {
  const bases = [...new Set(landings.flatMap(({ base }) => (base && base !== origin.base ? [base] : [])))];
  const dropped = bases.length > 0 ? (await revList(root, ["--ignore-missing", `^${origin.base}`], bases)).flat() : [];
  return new Set(landings.flatMap(({ item, base }) => (base && dropped.includes(base) ? [item] : [])));
}

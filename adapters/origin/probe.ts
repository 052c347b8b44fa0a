import { existsSync } from "node:fs";
import { rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { prefixOf, RESERVATION_PREFIX, signOfLifeBranch } from "../../domain/branches.ts";
import type { ItemId } from "../../domain/ids.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import type { Checkout } from "../git/checkout.ts";
import { tryGit } from "../git/git.ts";
import { isRefusedByRule } from "../git/own-commits.ts";
import { ifMissing, readText, writePrivate } from "../system/files.ts";
import { pushSignOfLife } from "./signs-of-life.ts";

// Origin's branch rules cannot be read, only tried. The file holds what origin said to the last try, and is empty if it passed.

const PASS_HOLDS_MS = 24 * 60 * 60_000;

function fileFor({ gitFolder }: Checkout, wipPrefix: string): string {
  return join(gitFolder, "abcd-probes", encodeURIComponent(wipPrefix));
}

/** Pushes an empty branch beside the session's, and deletes it. Once a day, and again after a refusal. */
export async function probeWipPrefix(
  checkout: Checkout,
  item: ItemId,
  wipBranch: string,
  attempt: string,
): Promise<void> {
  const file = fileFor(checkout, prefixOf(wipBranch));
  const last = await stat(file).catch(ifMissing);
  if (last?.size === 0 && Date.now() - last.mtimeMs < PASS_HOLDS_MS) return;
  // No attempt has this id, so it is nobody's sign of life.
  const id = `${attempt}0`;
  try {
    const { isSigned } = await pushSignOfLife(checkout, item, wipBranch, id);
    await (isSigned ? writePrivate(`${file}.signed`, "") : rm(`${file}.signed`, { force: true }));
    await tryGit(checkout.root, [
      "push",
      "--no-follow-tags",
      "origin",
      `:refs/heads/${signOfLifeBranch(wipBranch, id)}`,
    ]);
    await writePrivate(file, "");
  } catch (error) {
    if (!isRefusal(error, "push-refused") || !error.detail?.includes("[remote rejected]")) throw error;
    await writePrivate(file, error.detail);
    await requireLastProbePassed(checkout, prefixOf(wipBranch));
  }
}

export async function requireLastProbePassed(checkout: Checkout, prefix: string): Promise<void> {
  const complaint = await readText(fileFor(checkout, prefix));
  if (complaint)
    throw refusal(prefix === RESERVATION_PREFIX ? "reservations-refused" : "wip-prefix-refused", { prefix }, complaint);
}

/** Origin took the last trial push only once it was signed. */
export function wantsSignatures(checkout: Checkout, prefix: string): boolean {
  return existsSync(`${fileFor(checkout, prefix)}.signed`);
}

/** Notes whether origin's rules take a reservation, which is its own trial. */
export async function probeByReservation<Result>(checkout: Checkout, pushing: Promise<Result>): Promise<Result> {
  const file = fileFor(checkout, RESERVATION_PREFIX);
  const pushed = await pushing.catch(async (error: unknown) => {
    if (isRefusal(error, "push-refused") && isRefusedByRule(error.detail ?? ""))
      await writePrivate(file, error.detail ?? "");
    throw error;
  });
  await rm(file, { force: true });
  return pushed;
}

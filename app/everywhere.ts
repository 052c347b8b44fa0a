import { existsSync } from "node:fs";
import { realpath } from "node:fs/promises";
import { join } from "node:path";
import type { Checkout } from "../adapters/git/checkout.ts";
import { openCheckout } from "../adapters/git/checkout.ts";
import { homePath } from "../adapters/home/home.ts";
import { knownRoots } from "../adapters/home/requests.ts";
import type { Situation } from "../domain/away/situation.ts";
import type { Row } from "../domain/hand-off/row.ts";
import { isWithin } from "../domain/path-folding.ts";
import type { Reason } from "../domain/refusal.ts";
import { fullReason, refusal } from "../domain/refusal.ts";
import type { HandOff } from "./rows/hand-offs.ts";
import { readHandOffs } from "./rows/hand-offs.ts";
import { readSituation } from "./rows/situation.ts";

export interface Unread {
  readonly checkout: string;
  readonly source: string;
  readonly reason: Reason;
}

export interface Everywhere<Found> {
  readonly found: readonly (Found & { readonly checkout: string })[];
  readonly unread: readonly Unread[];
}

const AT_ONCE = 4;

export function listEverywhere(): Promise<Everywhere<{ handOffs: readonly HandOff[] }>> {
  return inEveryCheckout(async (checkout) => {
    const { handOffs, unread } = await readHandOffs(checkout);
    return { handOffs, unread: unread.map(({ source, refusal }) => ({ source, reason: fullReason(refusal) })) };
  });
}

export function situationsEverywhere(): Promise<Everywhere<Situation>> {
  return inEveryCheckout(readSituation);
}

/** Reads every repository that this home knows. One that cannot be read is named, and the rest still count. */
async function inEveryCheckout<Found extends Pick<Situation, "unread"> & { handOffs: readonly { row: Row }[] }>(
  read: (checkout: Checkout) => Promise<Found>,
): Promise<Everywhere<Found>> {
  const trials = await realpath(homePath("try")).catch(() => homePath("try"));
  const roots = (await knownRoots()).filter((root) => !isWithin(root, trials));
  const [opened, unread]: [[Checkout, Found][], Unread[]] = [[], []];
  async function visit(root: string): Promise<void> {
    try {
      if (!existsSync(join(root, ".git"))) throw refusal("folder-gone", { folder: root });
      const checkout = await openCheckout(root);
      const found = await read(checkout);
      opened.push([checkout, found]);
      unread.push(...found.unread.map((each) => ({ checkout: root, ...each })));
    } catch (error) {
      unread.push({ checkout: root, source: "the repository", reason: fullReason(error) });
    }
  }
  for (let from = 0; from < roots.length; from += AT_ONCE)
    await Promise.all(roots.slice(from, from + AT_ONCE).map(visit));
  opened.sort(([one], [other]) => one.root.localeCompare(other.root));

  // Two clones of one origin list the same hand-offs. Each is shown once, where its work can land if that is anywhere.
  const owners = new Map<string, { root: string; isBlocked: boolean }>();
  for (const [{ root, originKey }, { handOffs }] of opened) {
    for (const { row } of handOffs) {
      const [key, isBlocked] = [`${originKey} ${row.item}`, row.reason?.code === "no-landing-branch"];
      if (owners.get(key)?.isBlocked !== false) owners.set(key, { root, isBlocked });
    }
  }
  const found = opened.map(([{ root, originKey }, each]) => ({
    ...each,
    checkout: root,
    handOffs: each.handOffs.filter(({ row }) => owners.get(`${originKey} ${row.item}`)?.root === root),
  }));
  return { found, unread };
}

import { ItemId } from "./ids.ts";

export const WIP_PREFIX = /^([a-z0-9][a-z0-9-]*\/)?abcd-wip\/$/;
export const RESERVATION_PREFIX = "abcd-reserved/";
export const LANDING_PREFIX = "collect/";

export interface WipBranch {
  readonly prefix: string;
  readonly item: ItemId;
}

export function reservationBranch(item: ItemId): string {
  return RESERVATION_PREFIX + item;
}

export function landingBranch(item: ItemId): string {
  return LANDING_PREFIX + item;
}

/** A branch name's folder, with its slash; empty at the top level. */
export function prefixOf(branch: string): string {
  return branch.slice(0, branch.lastIndexOf("/") + 1);
}

/** The item that a branch's last segment names. */
export function itemOf(branch: string): ItemId | undefined {
  return ItemId.safeParse(branch.slice(prefixOf(branch).length)).data;
}

/** A well-formed work-in-progress prefix followed by exactly one item id. The prefix may be undeclared. */
export function parseWipBranch(branch: string): WipBranch | undefined {
  const prefix = prefixOf(branch);
  const item = itemOf(branch);
  return item && WIP_PREFIX.test(prefix) ? { prefix, item } : undefined;
}

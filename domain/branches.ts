import { type CommitId, ItemId } from "./ids.ts";

export const WIP_PREFIX = /^([a-z0-9][a-z0-9-]*\/)?abcd-wip\/$/;
export const RESERVATION_PREFIX = "abcd-reserved/";
export const LANDING_PREFIX = "collect/";
export const STACK_PREFIX = "land/";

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

/** The empty branch by which a session says that it has begun. With no attempt, the start of every such name. */
export function signOfLifeBranch(wipBranch: string, attempt = ""): string {
  return `${wipBranch}-started-${attempt}`;
}

export function isSignOfLife(branch: string): boolean {
  return /-started-[0-9a-f]+$/.test(branch);
}

/** Names new work until it has passed, while the landing branch has earlier work that did. It is never pushed. */
export function uncheckedBranch(item: ItemId): string {
  return `${landingBranch(item)}-unchecked`;
}

interface PushedLanding {
  readonly name: string;
  readonly tip: CommitId;
  /** The branch for work that cannot go on top of this one, since nothing is force-pushed. */
  readonly successor: string;
}

interface OriginBranches {
  readonly branches: ReadonlyMap<string, CommitId>;
  /** The names that the person has given items' landing branches on origin. */
  readonly landingNames: Readonly<Record<string, string>>;
}

export function landingNameOn({ landingNames }: OriginBranches, item: ItemId): string {
  return landingNames[item] ?? landingBranch(item);
}

/** git keeps branches as files, so one's name cannot be another's folder. */
export function blocksBranch(existing: string, wanted: string): boolean {
  return wanted.startsWith(`${existing}/`) || existing.startsWith(`${wanted}/`);
}

/** In the successor of a name that the person chose. A plain `fix/login-2` may be a colleague's. */
export const BEFORE_NUMBER = "-abcd-";

/** The newest of an item's landing branches on origin: `collect/<item>`, then `collect/<item>-2`, and so on. */
export function pushedLanding(origin: OriginBranches, item: ItemId): PushedLanding | undefined {
  const [first, { branches }] = [landingNameOn(origin, item), origin];
  const stem = first + (first === landingBranch(item) ? "-" : BEFORE_NUMBER);
  const numbered = [...branches].flatMap(([name, tip]) => {
    const number = name === first ? "1" : name.startsWith(stem) ? name.slice(stem.length) : "";
    return /^[1-9]\d{0,3}$/.test(number) ? [{ name, tip, number: Number(number) }] : [];
  });
  const [newest] = numbered.toSorted((one, other) => other.number - one.number);
  return newest && { name: newest.name, tip: newest.tip, successor: stem + (newest.number + 1) };
}

/** A branch name's folder, with its slash; empty at the top level. */
export function prefixOf(branch: string): string {
  return branch.slice(0, branch.lastIndexOf("/") + 1);
}

/** The item that a branch's last segment names. */
export function itemOf(branch: string): ItemId | undefined {
  return ItemId.safeParse(branch.slice(prefixOf(branch).length)).data;
}

/** A well-formed prefix for work branches followed by exactly one item id. The prefix may be undeclared. */
export function parseWipBranch(branch: string): WipBranch | undefined {
  const prefix = prefixOf(branch);
  const item = itemOf(branch);
  return item && WIP_PREFIX.test(prefix) ? { prefix, item } : undefined;
}

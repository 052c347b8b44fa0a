import { requireAttribution, ruleForSessions } from "../attribution.ts";
import { itemOf, parseWipBranch, prefixOf, RESERVATION_PREFIX, type WipBranch } from "../branches.ts";
import { isReportCommit, isWork } from "../collect.ts";
import { type Commit, shortId } from "../commit.ts";
import type { Config } from "../config.ts";
import { CommitId, type ItemId } from "../ids.ts";
import { refusal } from "../refusal.ts";
import { parseReservation } from "../reservation.ts";
import { hasWipSegment } from "./wip-guard.ts";

/** The variable in which `abcd land` names its commit to the hook. */
export const LANDING_VARIABLE = "ABCD_LANDING";

/** What holds for every ref of one push. */
export interface PushRules {
  readonly isSession: boolean;
  readonly isOrigin: boolean;
  readonly defaultBranch: string;
  /** The commit that `abcd land` is pushing, which alone may go to the default branch. */
  readonly landing?: string;
  readonly attribution: Config["attribution"];
  /** In a session: the branch that its host named, which counts as this work branch. */
  readonly standIn?: { readonly name: string | undefined; readonly wipBranch: string };
  /** The prefixes of work branches that HEAD declares, or why they cannot be read. */
  readonly declared: { readonly prefixes: readonly string[] } | { readonly problem: string };
  /** Those that origin's default branch declares. */
  readonly publishedPrefixes: readonly string[];
}

interface PushedCommit {
  readonly is: "commit";
  readonly id: CommitId;
  readonly isFastForward: boolean;
  readonly hasReceipt: boolean;
  /** origin's default branch has it already. */
  readonly isLanded: boolean;
  /** The commits that its ref answers for, by first parents. */
  readonly own: readonly Commit[];
}

export type PushedRef = PushedCommit | { readonly is: "deletion" | "other-object" };

/** In SHA-1 and in SHA-256. */
const EMPTY_TREES = [
  "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
  "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
];

/** Refuses a push to one ref by the first rule that it breaks. `shown` is the ref's name, fit to print. */
export function requireAdmissible(ref: string, shown: string, pushed: PushedRef, rules: PushRules): void {
  const branch = branchOf(ref);
  const named = { ref: shown };
  const isLanding = !rules.isSession && pushed.is === "commit" && pushed.id === rules.landing;
  if (rules.isOrigin && branch === rules.defaultBranch && !isLanding) throw refusal("push-default-branch", named);
  if (pushed.is === "commit" && !pushed.isFastForward) throw refusal("push-not-fast-forward", named);
  if (rules.isSession) {
    if (!rules.isOrigin) throw refusal("push-outside-session", { act: "go to another remote" });
    if (pushed.is === "deletion") throw refusal("push-outside-session", { act: `delete ${shown}` });
    if (!branch) throw refusal("push-outside-session", { act: `write ${shown}` });
  }

  const reserved = reservedItem(ref);
  if (reserved && !isReservation(pushed, reserved)) throw refusal("push-bad-reservation", named);
  if (pushed.is === "other-object") throw refusal("push-not-commit", named);
  if (reserved || pushed.is !== "commit") return;

  const wip = wipBranchOf(ref, rules.standIn);
  if (wip && isReportAlone(wip, pushed, rules)) return;
  if ("problem" in rules.declared) {
    if (hasWipSegment(ref)) throw refusal("push-bad-declaration", { ...named, ...rules.declared });
  } else if (wip && rules.declared.prefixes.includes(wip.prefix)) {
    const work = pushed.own.filter((commit) => isWork(commit, wip.item));
    requireAttribution(work, ruleForSessions(rules.attribution));
    return;
  }

  // A release's tag, a mirror and a deployment publish what has landed. Notes are not work that a gate could run on.
  const isNoNewWork = (pushed.isLanded && !(branch && rules.isOrigin)) || ref.startsWith("refs/notes/");
  if (!isNoNewWork && !pushed.hasReceipt) throw refusal("push-needs-receipt", { ...named, commit: shortId(pushed.id) });
}

export function wipBranchOf(ref: string, standIn: PushRules["standIn"]): WipBranch | undefined {
  const branch = branchOf(ref) ?? "";
  return parseWipBranch(branch === standIn?.name ? standIn.wipBranch : branch);
}

/** The item whose reservation branch this ref is. */
export function reservedItem(ref: string): ItemId | undefined {
  const branch = branchOf(ref) ?? "";
  return prefixOf(branch) === RESERVATION_PREFIX ? itemOf(branch) : undefined;
}

function isReservation(pushed: PushedRef, item: ItemId): boolean {
  const isAct = ({ tree, parents, message }: Commit): boolean =>
    EMPTY_TREES.includes(tree) && parents.length <= 1 && parseReservation(message, item) !== undefined;
  return pushed.is === "commit" && pushed.own.every(isAct);
}

/** Every session reports, even one whose HEAD has broken or lost the declarations. */
function isReportAlone({ prefix, item }: WipBranch, { own }: PushedCommit, rules: PushRules): boolean {
  return (
    rules.publishedPrefixes.includes(prefix) && own.length > 0 && own.every((commit) => isReportCommit(commit, item))
  );
}

/** One ref that a push would change. A tag's ids may name tag objects. */
export interface RefUpdate {
  /** Its full name on the remote. */
  readonly ref: string;
  /** Undefined when the remote has no such ref yet. */
  readonly from: CommitId | undefined;
  /** Undefined for a deletion. */
  readonly to: CommitId | undefined;
}

// The first field is the source as it was typed, and may hold spaces: `HEAD@{1 day ago}`.
const LINE = /^.+ ([0-9a-f]{40}|[0-9a-f]{64}) ([^ ]+) ([0-9a-f]{40}|[0-9a-f]{64})$/s;

/** Reads what git gives a pre-push hook on standard input. */
export function parseUpdates(input: string): RefUpdate[] {
  const object = (id: string): CommitId | undefined => (/^0+$/.test(id) ? undefined : CommitId.parse(id));
  return input.split(/\r?\n/).flatMap((line, index) => {
    if (line === "") return [];
    const [, to, ref, from] = LINE.exec(line) ?? [];
    if (!to || !ref || !from) throw refusal("push-input-unreadable", { line: index + 1 });
    return [{ ref, from: object(from), to: object(to) }];
  });
}

export function branchOf(ref: string): string | undefined {
  return /^refs\/heads\/(.+)$/s.exec(ref)?.[1];
}

import type { Row } from "./hand-off/row.ts";
import { isOpenState } from "./hand-off/states.ts";
import type { ItemId } from "./ids.ts";
import { oldestFirst } from "./ledger/catalog.ts";
import type { Checks } from "./receipt.ts";
import { gatesNotRun } from "./receipt.ts";

export interface GateResult {
  readonly name: string;
  readonly result: "passed" | "failed" | "not-run";
}

/** The public shape of one item of `review`. */
export interface ReviewEntry extends Row {
  readonly group: "needsYou" | "readyToLand" | "other";
  /** Where it stands, and the next step, as the return list words them. */
  readonly why: string;
  readonly next: string;
  /** The item's own text, and the whole of its report. */
  readonly text: string | null;
  readonly reportText: string | null;
  readonly gates: readonly GateResult[];
  readonly diffstat: string | null;
  readonly isAccepted: boolean;
  readonly conflictsWith: readonly ItemId[];
}

/** The ways to say yes to work that must first be checked here, each with its flag of `collect`. */
export const COLLECTING = {
  collect: {},
  approve: { allowToolingChanges: true },
  salvage: { salvage: true },
  adopt: { adopt: true },
} as const;

/** What saying yes to an item does: take its work, or first check it here in one of those ways. */
export function consentFor({ state, reason, leftovers }: Row): "accept" | keyof typeof COLLECTING | undefined {
  if (reason?.code === "tooling-changed") return "approve";
  if (reason?.code === "attribution") return "adopt";
  if (leftovers || reason?.code === "merge-in-work") return "salvage";
  if (
    state === "handed-back" ||
    ["no-landing-branch", "base-dropped", "blocker-dropped", "blocker-redone"].includes(reason?.code ?? "")
  )
    return "collect";
  return state === "passed" && !reason ? "accept" : undefined;
}

/** First what only the person can answer, then what has gone wrong, then what is ready. Among equals, the oldest. */
export function mostUrgentFirst(entries: readonly ReviewEntry[]): ReviewEntry[] {
  const rank = (entry: ReviewEntry): number => {
    if (entry.group !== "needsYou") return entry.group === "readyToLand" ? 3 : 4;
    return entry.needs ? 0 : consentFor(entry) === "approve" ? 1 : 2;
  };
  return entries.toSorted((one, other) => rank(one) - rank(other) || oldestFirst({ id: one.item }, { id: other.item }));
}

/** Gates run in order and stop at the first that fails. `passed` are the digests on the work's receipt. */
export function gateResults(checks: Checks, { reason }: Row, passed: readonly string[] | undefined): GateResult[] {
  const cause = reason?.message.split("\n")[0] ?? "";
  const failed = checks.gates.findIndex(({ name }) => cause.includes(`The gate "${name}" `));
  const notRun = gatesNotRun(passed ?? [], checks);
  return checks.gates.map(({ name }, index) => {
    if (failed >= 0) return { name, result: index < failed ? "passed" : index === failed ? "failed" : "not-run" };
    return { name, result: notRun.includes(name) ? "not-run" : "passed" };
  });
}

/** The commands that act on an item, the likeliest first. Each works as it is. */
export function commandsFor(entry: ReviewEntry): string[] {
  const { item, state, fit } = entry;
  const consent = {
    accept: `land ${item} --push`,
    approve: `collect ${item} --allow-tooling-changes`,
    collect: `collect ${item}`,
    salvage: `collect ${item} --salvage`,
    adopt: `collect ${item} --adopt`,
  };
  const yes = consentFor(entry);
  if (entry.group === "other" || isOpenState(state)) return [`abcd show ${item}`];
  const canEdit = fit !== null && state !== "refused";
  return [...(yes ? [consent[yes]] : []), ...(canEdit ? [`edit ${item}`] : []), `retry ${item}`, `drop ${item}`].map(
    (line) => `abcd ${line}`,
  );
}

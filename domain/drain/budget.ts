import { type Reason, reasonFor } from "../refusal.ts";
import { dollars, sumKnown } from "../usage.ts";

/** A session of the drain's, or a hand-off that is about to start one. */
export interface SessionCost {
  readonly usd: number | null;
  /** `due`: its hand-off has ended, and its figure may come at any moment. `limited`: a host's limit cut it short. */
  readonly is: "running" | "due" | "ended" | "limited";
  /** The person has resumed the drain since. */
  readonly isSeen?: boolean;
}

export type Allowance =
  | { readonly is: "go"; readonly maxUsd?: number }
  | { readonly is: "wait"; readonly isFigureDue: boolean }
  | { readonly is: "no-cost" }
  | { readonly is: "spent"; readonly reason: Reason };

/** Whether another session fits the budget. One whose cost is not known, or not final, counts as the mean at least. */
export function allowanceOf(budget: number, sessions: readonly SessionCost[]): Allowance {
  const priced = sessions.flatMap(({ is, usd }) => (is === "ended" && usd !== null ? [usd] : []));
  const open = sessions.filter(({ is }) => is === "running" || is === "due");
  const wait = { is: "wait", isFigureDue: open.some(({ is }) => is === "due") } as const;
  if (priced.length === 0 && open.length > 0) return wait;
  if (priced.length === 0 && sessions.some(({ is, isSeen }) => is === "ended" && !isSeen)) return { is: "no-cost" };

  const mean = (sumKnown(priced) ?? 0) / (priced.length || 1);
  const counted = sessions.map(({ is, usd }) =>
    is === "limited" || is === "ended" ? (usd ?? mean) : Math.max(usd ?? 0, mean),
  );
  const left = sumKnown([budget, -(sumKnown(counted) ?? 0)]) ?? 0;
  if (left > 0 && left >= (sumKnown([mean]) ?? 0)) return { is: "go", maxUsd: left };
  if (open.length > 0) return wait;
  const facts = { budget: dollars(budget), spent: dollars(budget - left), mean: dollars(mean) };
  return { is: "spent", reason: reasonFor("budget-spent", facts) };
}

import { BUNDLE_PATH } from "../paths.ts";
import { type Reason, reasonFor } from "../refusal.ts";
import { CURRENT, type Risk } from "./risks.ts";

export interface GuardFacts {
  /** The session's own branch. */
  readonly branch: string;
  /** Undefined where origin did not say. */
  readonly defaultBranch?: string;
  /** Where a push that names no branch would go. */
  readonly currentTarget?: string;
  /** Collect takes work under any name. */
  readonly allowsAnyIdentity?: boolean;
}

/** The guard's answer to a tool call or a stop. */
export type Decision =
  | { readonly is: "allow" }
  | { readonly is: "deny"; readonly reason: Reason }
  /** Allowed, with something that the person should see. */
  | { readonly is: "warn"; readonly reason: Reason };

export const ALLOW: Decision = { is: "allow" };

export function unjudged(why: string): Decision {
  return { is: "warn", reason: reasonFor("guard-unjudged", { why }) };
}

const CODES = { force: "guard-force-push", "hook-skip": "guard-hook-skipped", identity: "guard-identity" } as const;

export function verdictOn(risks: readonly Risk[], facts: GuardFacts): Decision {
  const { branch, defaultBranch, currentTarget, allowsAnyIdentity } = facts;
  let current = currentTarget;
  let decision = ALLOW;
  for (const risk of risks) {
    if (risk.is === "switch") current = risk.to;
    else if (risk.is !== "push") {
      if (risk.is === "identity" && allowsAnyIdentity) continue;
      return { is: "deny", reason: reasonFor(CODES[risk.is], { how: risk.how, branch, bundle: BUNDLE_PATH }) };
    } else if (defaultBranch === undefined) decision = unjudged("origin did not name its default branch");
    else if (covers(risk.to === CURRENT ? current : risk.to, defaultBranch))
      return { is: "deny", reason: reasonFor("guard-default-branch", { defaultBranch, branch }) };
  }
  return decision;
}

function covers(destination: string | undefined, branch: string): boolean {
  const [start = "", end] = destination?.split("*") ?? [];
  if (end === undefined) return start === branch;
  return [branch, `refs/heads/${branch}`].some((name) => name.startsWith(start) && name.endsWith(end));
}

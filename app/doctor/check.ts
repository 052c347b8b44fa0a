import type { Diagnosis } from "../../domain/diagnosis.ts";
import { fullReason, isRefusal } from "../../domain/refusal.ts";

/** A row without its name. */
export type CheckResult =
  | { readonly status: "ok"; readonly detail: string }
  | { readonly status: "warn" | "not configured" | "fail"; readonly detail: string; readonly fix: string };

export function ok(detail: string): CheckResult {
  return { status: "ok", detail };
}

/** Runs one check. Whatever it throws becomes its own row, so that it hides no other. */
export async function runCheck(name: string, examine: () => Promise<CheckResult | Diagnosis[]>): Promise<Diagnosis[]> {
  const found = await examine().catch((error: unknown) => {
    const isAbsent = isRefusal(error, "not-initialised", "no-connector", "no-origin", "no-forge");
    return resultOfError(error, isAbsent ? "not configured" : "fail");
  });
  return Array.isArray(found) ? found : [{ name, ...found }];
}

export function resultOfError(error: unknown, status: Exclude<CheckResult["status"], "ok">): CheckResult {
  const { message, fix } = fullReason(error);
  return { status, detail: message, fix };
}

/** For a check that cannot run without something that has a row of its own. */
export function dependsOn(row: string): CheckResult {
  return { status: "not configured", detail: "Not checked.", fix: `See the row "${row}" first.` };
}

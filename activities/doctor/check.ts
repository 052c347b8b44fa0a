import type { Diagnosis } from "../../domain/diagnosis.ts";
import { asRefusal, isRefusal, withDetail } from "../../domain/refusal.ts";

/** A row without its name. */
export type Finding =
  | { readonly status: "ok"; readonly detail: string }
  | { readonly status: "warn" | "not configured" | "fail"; readonly detail: string; readonly fix: string };

export function ok(detail: string): Finding {
  return { status: "ok", detail };
}

/** Runs one check. Whatever it throws becomes its own row, so that it hides no other. */
export async function check(name: string, examine: () => Promise<Finding | Diagnosis[]>): Promise<Diagnosis[]> {
  const found = await examine().catch((error: unknown) => {
    const isAbsent = isRefusal(error, "not-initialised", "no-connector", "no-origin", "no-forge");
    return findingOf(error, isAbsent ? "not configured" : "fail");
  });
  return Array.isArray(found) ? found : [{ name, ...found }];
}

export function findingOf(error: unknown, status: Exclude<Finding["status"], "ok">): Finding {
  const { reason, detail } = asRefusal(error);
  return { status, detail: withDetail(reason, detail).message, fix: reason.fix };
}

/** For a check that cannot run without something that has a row of its own. */
export function waitsOn(row: string): Finding {
  return { status: "not configured", detail: "Not checked.", fix: `See the row "${row}" first.` };
}

import type { Diagnosis } from "../../domain/diagnosis.ts";
import { asRefusal, isRefusal, withDetail } from "../../domain/refusal.ts";

/** A doctor's row from one of the checks that a send makes. `check` says what it found, or refuses. */
export async function diagnosisOf(name: string, check: () => Promise<string>): Promise<Diagnosis> {
  try {
    return { name, status: "ok", detail: await check() };
  } catch (error) {
    const { reason, detail } = asRefusal(error);
    const { message, fix } = withDetail(reason, detail);
    return {
      name,
      status: isRefusal(error, "host-route-unknown") ? "not configured" : "fail",
      detail: message.replace(" Nothing was started.", ""),
      fix: fix.replace(", then send again", ""),
    };
  }
}

import { recordCancel } from "../../adapters/home/attempts.ts";
import type { SendRequest } from "../../domain/hand-off/request.ts";
import { check } from "./check.ts";
import { collect } from "./collect.ts";
import { launch } from "./launch.ts";
import { preflight } from "./preflight.ts";
import { adopt, readReport } from "./read-report.ts";
import { release, renew, reserve } from "./reserve.ts";
import { nextAttempt } from "./retry.ts";
import { endSession } from "./session.ts";
import { tellPerson } from "./tell-person.ts";

/** The activities that each kind of request authorises. */
export const handOffActivities = {
  send: { check, reserve, renew, launch, readReport, endSession, collect, preflight, release, nextAttempt, tellPerson },
  collect: { adopt, collect, preflight, tellPerson },
};

/** The steps with which a hand-off ends on a cancellation, for one whose workflow is gone. Says what became of the session. */
export async function cancelWithoutWorkflow(request: SendRequest): Promise<string> {
  await recordCancel(request.id);
  const session = await endSession(request);
  await release(request);
  return session;
}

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

import { checkShip } from "./check.ts";
import { explainStop, markPullReady, openPull } from "./pull.ts";
import { readPush } from "./push.ts";
import { release, reserve } from "./reserve.ts";
import { askBot, readBot, review } from "./reviews.ts";

/** The activities that a ship's request authorises. */
export const shipActivities = {
  checkShip,
  reserve,
  renew: reserve,
  readPush,
  openPull,
  askBot,
  readBot,
  review,
  markPullReady,
  explainStop,
  release,
};

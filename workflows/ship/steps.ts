import type { shipActivities } from "../../activities/ship/activities.ts";
import { activities } from "../activity-policy.ts";

type Steps = typeof shipActivities;

/** A person is watching this one, so it gives up soon. */
export const { checkShip } = activities<Steps>("10 minutes", 4);
/** Each is safe to repeat. Ten tries span about four minutes, in which a laptop that has woken finds its network. */
export const { readPush, openPull, askBot, readBot, markPullReady } = activities<Steps>("10 minutes", 10);
/** For a look that another will follow. */
export const { readBot: glanceAtBot } = activities<Steps>("2 minutes", 1);
/** A reviewer has its own timeout, so this one is only a backstop. Each try may cost money. */
export const { review } = activities<Steps>("25 days", 3);
/** If this fails, the ship says so and ends all the same. */
export const { explainStop } = activities<Steps>("5 minutes", 3);

export { drain } from "./drain/drain.ts";
export { scheduledDrain } from "./drain/scheduled-drain.ts";
export { evidence } from "./evidence/evidence.ts";
export { handOff } from "./hand-off/hand-off.ts";
export { land } from "./land/land.ts";
export { ship } from "./ship/ship.ts";

export { handOff } from "./hand-off/hand-off.ts";

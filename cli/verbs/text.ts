import type { Program } from "../program.ts";

export function declareTextVerbs(_program: Program): void {}

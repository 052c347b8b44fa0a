import type { Program } from "../program.ts";

export function declareLedgerVerbs(_program: Program): void {}

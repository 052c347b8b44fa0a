import type { ReasonTable } from "./entry.ts";

export const scanReasons = {} as const satisfies ReasonTable;

import type { ReasonTable } from "./entry.ts";

export const ledgerReasons = {} as const satisfies ReasonTable;

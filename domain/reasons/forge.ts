import type { ReasonTable } from "./entry.ts";

export const forgeReasons = {} as const satisfies ReasonTable;

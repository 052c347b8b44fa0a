import { forgeReasons } from "./forge.ts";
import { ledgerReasons } from "./ledger.ts";
import { repositoryReasons } from "./repository.ts";
import { scanReasons } from "./scan.ts";

/** Every reason abcd gives. Codes are public: add to them, never rename one. docs/troubleshooting.md is made from this. */
export const reasons = {
  ...repositoryReasons,
  ...ledgerReasons,
  ...scanReasons,
  ...forgeReasons,
} as const;

export type ReasonCode = keyof typeof reasons;

import { checklistReasons } from "./checklist.ts";
import { collectReasons } from "./collect.ts";
import { connectorReasons } from "./connectors.ts";
import { forgeReasons } from "./forge.ts";
import { handOffReasons } from "./hand-off.ts";
import { landReasons } from "./land.ts";
import { ledgerReasons } from "./ledger.ts";
import { pushReasons } from "./push.ts";
import { repositoryReasons } from "./repository.ts";
import { scanReasons } from "./scan.ts";
import { serverReasons } from "./server.ts";
import { sessionReasons } from "./session.ts";
import { setUpReasons } from "./set-up.ts";
import { shipReasons } from "./ship.ts";
import { syncReasons } from "./sync.ts";

/** Every reason abcd gives. Codes are public: add to them, never rename one. docs/troubleshooting.md is made from this. */
export const reasons = {
  ...repositoryReasons,
  ...setUpReasons,
  ...connectorReasons,
  ...ledgerReasons,
  ...handOffReasons,
  ...collectReasons,
  ...shipReasons,
  ...landReasons,
  ...sessionReasons,
  ...checklistReasons,
  ...syncReasons,
  ...pushReasons,
  ...scanReasons,
  ...forgeReasons,
  ...serverReasons,
} as const;

export type ReasonCode = keyof typeof reasons;

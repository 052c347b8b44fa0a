import { Exit } from "../exit.ts";
import type { ReasonTable } from "./entry.ts";

export const drainReasons = {
  "drain-running": {
    exit: Exit.refused,
    blame: "person",
    cause: "This machine is already draining this repository.",
    fix: "See it with `abcd drain status`. To start another, end it first with `abcd drain stop`.",
  },
  "no-drain": {
    exit: Exit.refused,
    blame: "person",
    cause: "This machine has no {which} of this repository.",
    fix: "See what one would take with `abcd drain --dry-run`, and start it with `abcd drain`.",
  },
  "drain-holds-back": {
    exit: Exit.refused,
    blame: "person",
    cause: "{why}",
    fix: "A later drain looks at it again. To have it done now, send it yourself.",
  },
  "drain-paused": {
    exit: Exit.pending,
    blame: "person",
    cause: "You paused the drain.",
    fix: "Run `abcd drain resume`, or `abcd drain stop`.",
  },
  "three-failures": {
    exit: Exit.refused,
    blame: "machine",
    cause: "Three issues in a row failed, which points to the set-up more than to the issues.",
    fix: "Read why with `abcd drain status`, mend the cause, and run `abcd drain resume`.",
  },
} as const satisfies ReasonTable;

import { Exit } from "../exit.ts";
import type { ReasonTable } from "./entry.ts";

export const setUpReasons = {
  "project-file-unreadable": {
    exit: Exit.usage,
    blame: "person",
    cause: "{file} cannot be read, so abcd cannot tell how this project is checked. Nothing was written.",
    fix: "Mend the file, then run the command again.",
  },
  "unknown-connector-kind": {
    exit: Exit.usage,
    blame: "person",
    cause: '"{kind}" is no kind of connector.',
    fix: "Give `--connector` one of: {kinds}.",
  },
  "connector-incomplete": {
    exit: Exit.usage,
    blame: "person",
    cause: "A {kind} connector needs more from you. Nothing was written.",
    fix: "{advice}",
  },
  "config-not-editable": {
    exit: Exit.usage,
    blame: "person",
    cause:
      "{file} is not plain UTF-8 JSON with comments, so abcd cannot change it and keep its layout. Nothing was written.",
    fix: "Put its keys and strings in double quotes, or make the change by hand and run `abcd init` with no options.",
  },
  "no-commit": {
    exit: Exit.usage,
    blame: "person",
    cause: "This repository has no commit yet, and `abcd try` works on a copy of HEAD.",
    fix: "Commit your files, then run the command again.",
  },
  "unknown-trial": {
    exit: Exit.usage,
    blame: "person",
    cause: 'abcd\'s home holds no trial named "{name}".',
    fix: 'Use the name that `abcd try` printed, or start anew with `abcd try "<task>"`.',
  },
  "trial-changed-nothing": {
    exit: Exit.refused,
    blame: "person",
    cause: "The agent changed none of your files.",
    fix: "Read its report above, then run `abcd try` with a more exact task.",
  },
} as const satisfies ReasonTable;

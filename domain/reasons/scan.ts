import { Exit } from "../exit.ts";
import type { ReasonTable } from "./entry.ts";

export const scanReasons = {
  "input-too-large": {
    exit: Exit.usage,
    blame: "person",
    cause: "abcd stopped reading {file}: it is over {limit} MiB.",
    fix: "Give only the part that matters, such as the end of a log. docs/limits.md says how long each kind of text may be.",
  },
  "diff-too-large": {
    exit: Exit.refused,
    blame: "item",
    cause: "The patch is over {limit} MiB, which is more than abcd prints.",
    fix: "Run `git diff --binary {from} {to}`.",
  },
  "scan-high": {
    exit: Exit.refused,
    blame: "item",
    cause: "The text holds something that must stay private.\n{findings}",
    fix: "Mend each line that is named, then run the command again. No flag overrides a HIGH finding.",
  },
  "embargo-unreadable": {
    exit: Exit.refused,
    blame: "machine",
    cause: "The embargo cannot be checked: {problem}.",
    fix: "{remedy}, then run the command again. docs/scanner.md says where the store is.",
  },
  "embargo-unwritable": {
    exit: Exit.refused,
    blame: "machine",
    cause: "The embargo store could not be written ({problem}), and is as it was.",
    fix: "Check the permissions and free space of abcd's home, then run `abcd embargo intake` again.",
  },
  attribution: {
    exit: Exit.refused,
    blame: "agent",
    cause: "Some commits break the attribution rules.\n{faults}",
    fix: "Mend the last commit with `git commit --amend`, or earlier ones with `git rebase -i`.",
  },
} as const satisfies ReasonTable;

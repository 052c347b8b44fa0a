import { Exit } from "../exit.ts";
import { blame } from "./entry.ts";

export const scanReasons = {
  "input-too-large": blame.person(
    "abcd stopped reading {file}: it is over {limit} MiB.",
    "Give only the part that matters, such as the end of a log. docs/limits.md says how long each kind of text may be.",
    { exit: Exit.usage },
  ),
  "diff-too-large": blame.item(
    "The patch is over {limit} MiB, which is more than abcd prints.",
    "Run `git diff --binary {from} {to}`.",
  ),
  "scan-high": blame.item(
    "The text holds something that must stay private.\n{findings}",
    "Mend each line that is named, then run the command again. No flag overrides a HIGH finding.",
  ),
  "embargo-unreadable": blame.machine(
    "The embargo cannot be checked: {problem}.",
    "{remedy}, then run the command again. docs/scanner.md says where the store is.",
  ),
  "embargo-unwritable": blame.machine(
    "The embargo store could not be written ({problem}), and is as it was.",
    "Check the permissions and free space of abcd's home, then run `abcd embargo intake` again.",
  ),
  attribution: blame.agent(
    "Some commits break the attribution rules.\n{faults}",
    "Mend the last commit with `git commit --amend`, or earlier ones with `git rebase -i`. Work that is handed back can be taken with `abcd collect <item> --adopt`.",
  ),
};

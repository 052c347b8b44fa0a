import { Exit } from "../exit.ts";
import { blame } from "./entry.ts";

/** The checklist, and the return list. */
export const checklistReasons = {
  "checklist-finding": blame.person(
    "The checklist was not changed, because it would hold a credential, a way to get one, or other private text.",
    "Reword those fields. Name a credential only by its kind, scope and expiry, and revoke one that was real.",
  ),
  "checklist-invalid": blame.person(
    "The checklist was not changed, because it would not be valid.",
    "Mend those fields, and run the command again. docs/leaving-it-running.md lists every field.",
    { exit: Exit.usage },
  ),
  "checklist-no-item": blame.person(
    "The checklist has no item with that id. It has: {ids}.",
    "Use one of those, or add the item with `abcd checklist add <title>`.",
    { exit: Exit.usage },
  ),
  "checklist-damaged": blame.person(
    "{file} does not pass its checks, so abcd will not show it or change it.",
    "Mend the file, or put the last good copy back with `abcd checklist restore`.",
  ),
  "checklist-unreadable": blame.person(
    "{file} does not pass its checks, and there is no good copy, so nothing is shown.",
    "Mend the file, delete it to start afresh, or replace it with `abcd checklist write <file>`.",
  ),
  "nothing-to-list": blame.person(
    "With no command, abcd lists a repository's work under way, but {why}.",
    "Run `abcd init` in your repository. `abcd demo` shows a whole hand-off, and `abcd --help` lists the commands.",
    { exit: Exit.usage },
  ),
};

import { Exit } from "../exit.ts";
import type { ReasonTable } from "./entry.ts";

/** The checklist, and the return list. */
export const checklistReasons = {
  "checklist-finding": {
    exit: Exit.refused,
    blame: "person",
    cause: "The checklist was not changed, because it would hold a credential, a way to one, or other private text.",
    fix: "Reword those fields. Name a credential only by its kind, scope and expiry, and revoke one that was real.",
  },
  "checklist-invalid": {
    exit: Exit.usage,
    blame: "person",
    cause: "The checklist was not changed, because it would not be valid.",
    fix: "Mend those fields, and run the command again. docs/leaving-it-running.md lists every field.",
  },
  "checklist-no-item": {
    exit: Exit.usage,
    blame: "person",
    cause: "The checklist has no item with that id. It has: {ids}.",
    fix: "Use one of those, or add the item with `abcd checklist add <title>`.",
  },
  "checklist-damaged": {
    exit: Exit.refused,
    blame: "person",
    cause: "{file} does not pass its checks, so it is neither shown nor built on.",
    fix: "Mend the file, or put the last good copy back with `abcd checklist restore`.",
  },
  "checklist-unreadable": {
    exit: Exit.refused,
    blame: "person",
    cause: "{file} does not pass its checks, and there is no good copy, so nothing is shown.",
    fix: "Mend the file, delete it to start afresh, or replace it with `abcd checklist write <file>`.",
  },
  "nothing-to-list": {
    exit: Exit.usage,
    blame: "person",
    cause: "With no verb, abcd lists a repository's work under way, but {why}.",
    fix: "Run `abcd init` in your repository. `abcd demo` shows a whole hand-off, and `abcd --help` lists the verbs.",
  },
} as const satisfies ReasonTable;

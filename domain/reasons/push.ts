import { Exit } from "../exit.ts";
import type { ReasonTable } from "./entry.ts";

/** Refusals of the push hook and of the required check. */
export const pushReasons = {
  "push-default-branch": {
    exit: Exit.refused,
    blame: "person",
    cause: "{ref} is origin's default branch, which takes work only through a pull request.",
    fix: "Push to another branch. In a session, hand back.",
  },
  "push-not-fast-forward": {
    exit: Exit.refused,
    blame: "person",
    cause: "This push to {ref} is not a fast-forward, and nothing is force-pushed.",
    fix: "Fetch and build on what the remote has, or push under a new name.",
  },
  "push-outside-session": {
    exit: Exit.refused,
    blame: "person",
    cause: "A session only adds commits to origin's branches, and this push would {act}.",
    fix: "Leave that to the person, and say so in the report.",
  },
  "push-bad-reservation": {
    exit: Exit.refused,
    blame: "person",
    cause: "{ref} is a reservation branch. It is never deleted, and takes only empty commits with valid trailers.",
    fix: "Use `abcd reserve` or `abcd release`.",
  },
  "push-bad-declaration": {
    exit: Exit.refused,
    blame: "person",
    cause: "{ref} cannot be matched to a connector, since HEAD's declarations cannot be read.\n{problem}",
    fix: "Mend that file, commit it, and push again.",
  },
  "push-needs-receipt": {
    exit: Exit.refused,
    blame: "person",
    cause: "{ref} is not a declared work-in-progress prefix followed by one item id, and {commit} has no receipt.",
    fix: "Run `abcd preflight {commit}`, and push again. In a session, hand back.",
  },
  "push-not-commit": {
    exit: Exit.refused,
    blame: "person",
    cause: "{ref} does not name a commit, so it cannot be checked.",
    fix: "Commit the content, and push that commit.",
  },
  "push-findings": {
    exit: Exit.refused,
    blame: "person",
    cause: "The push holds text that must not leave this machine.\n{findings}",
    fix: "Take it out of the commit that added it (a later commit leaves it in the history), and push again.",
  },
  "push-origin-unknown": {
    exit: Exit.refused,
    blame: "machine",
    cause: "origin's default branch is not known, so the push cannot be judged.",
    fix: "Run `git fetch origin` and `git remote set-head origin --auto`. Fill an empty origin before turning the hook on.",
  },
  "push-input-unreadable": {
    exit: Exit.usage,
    blame: "person",
    cause: "Line {line} of the input is not `<local ref> <local id> <remote ref> <remote id>`.",
    fix: "Let git run this verb: `abcd init --hooks` installs it.",
  },
  "push-hook-outranked": {
    exit: Exit.refused,
    blame: "machine",
    cause: "The push hook would not run, since another core.hooksPath outranks it.",
    fix: "Find that setting with `git config --show-origin core.hooksPath`, and move it to the first [core] of .git/config.",
  },
  "wip-source-branch": {
    exit: Exit.refused,
    blame: "person",
    cause: "{ref} is a work-in-progress branch. Its work is unchecked, and is never merged.",
    fix: "Close this pull request. Run `abcd collect` for the item, and open one from its landing branch.",
  },
  "wip-report-added": {
    exit: Exit.refused,
    blame: "person",
    cause: "The change adds a cloud report, and a report never reaches the default branch.",
    fix: "Remove the report. `abcd collect` makes a branch that has the work without it.",
  },
} as const satisfies ReasonTable;

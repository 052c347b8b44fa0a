import { Exit } from "../exit.ts";
import { blame } from "./entry.ts";

/** Refusals of the push hook and of the required check. */
export const pushReasons = {
  "push-default-branch": blame.person(
    "{ref} is origin's default branch, which takes work only through a pull request.",
    "Push to another branch. In a session, hand back.",
  ),
  "push-not-fast-forward": blame.person(
    "This push to {ref} is not a fast-forward, and nothing is force-pushed.",
    "Fetch and build on what the remote has, or push under a new name.",
  ),
  "push-outside-session": blame.person(
    "A session only adds commits to origin's branches, and this push would {act}.",
    "Leave that to the person, and say so in the report.",
  ),
  "push-bad-reservation": blame.person(
    "{ref} is a reservation branch. It is never deleted, and takes only empty commits with valid trailers.",
    "Use `abcd reserve` or `abcd release`.",
  ),
  "push-bad-declaration": blame.person(
    "{ref} cannot be matched to a connector, since abcd cannot read the connectors that HEAD declares.\n{problem}",
    "Mend that file, commit it, and push again.",
  ),
  "push-needs-receipt": blame.person(
    "{commit} has no receipt to show that the gates passed, and {ref} is not a work branch (a connector's prefix followed by one item id).",
    "Run `abcd preflight {commit}`, and push again. In a session, hand back.",
  ),
  "push-not-commit": blame.person(
    "{ref} does not name a commit, so it cannot be checked.",
    "Commit the content, and push that commit.",
  ),
  "push-findings": blame.person(
    "The push holds text that must not leave this machine.\n{findings}",
    "Take it out of the commit that added it (a later commit leaves it in the history), and push again.",
  ),
  "push-origin-unknown": blame.machine(
    "origin's default branch is not known, so abcd cannot check the push.",
    "Run `git fetch origin` and `git remote set-head origin --auto`. If origin is empty, push to it before you turn the hook on.",
  ),
  "push-input-unreadable": blame.person(
    "Line {line} of the input is not `<local ref> <local id> <remote ref> <remote id>`.",
    "Let git run this command: `abcd init --hooks` installs it.",
    { exit: Exit.usage },
  ),
  "push-hook-outranked": blame.machine(
    "The push hook would not run, since another core.hooksPath outranks it.",
    "Find that setting with `git config --show-origin core.hooksPath`, and move it to the first [core] of .git/config.",
  ),
  "wip-source-branch": blame.person(
    "{ref} is a work branch. Its work is unchecked, and is never merged.",
    "Close this pull request. Run `abcd collect` for the item, and open one from its landing branch.",
  ),
  "wip-report-added": blame.person(
    "The change adds a session's report, and a report never reaches the default branch.",
    "Remove the report. `abcd collect` makes a branch that has the work without it.",
  ),
};

import { Exit } from "../exit.ts";
import { blame } from "./entry.ts";

export const landReasons = {
  "land-conflict": blame.item(
    "It conflicts with {others} in {paths}.",
    "Resolve it on today's default branch with `abcd edit {item}`, or give it up with `abcd drop {item}`.",
  ),
  "breaks-gates": blame.item(
    "It breaks the gates {where}. {failure}",
    "Mend it on today's default branch with `abcd edit {item}`, or have that done with `abcd retry {item}`.",
  ),
  "land-base-red": blame.machine(
    "The gates fail on {base} itself, without any of this work, so no item is to blame. {failure}",
    "Mend the default branch, or give the gate access to what it needs (docs/gates.md). Then run `{command}`.",
  ),
  "report-asks": blame.person(
    "Its report asks: {question}",
    "Answer it in `abcd review {item}`, or take the work as it is with `{command}`.",
  ),
  "not-passed": blame.person(
    "{item} has no work that has passed: its state is {state}.",
    "Run `abcd show {item}`, which says what it needs.",
  ),
  "work-elsewhere": blame.person(
    "The work on {item} passed in another checkout, and origin no longer has it.",
    "Land it from that checkout; `abcd --everywhere` names its folder. If the checkout is gone, run `abcd retry {item}`.",
  ),
  "work-dropped": blame.person(
    "The work on {item} was dropped.",
    "Take it up again with `abcd collect {item}`, or have it done afresh with `abcd send {item}`.",
  ),
  "work-reverted": blame.person(
    "This work was on the default branch, and has been reverted there.",
    "Have it done afresh with `abcd send {item}`, or give it up with `abcd drop {item}`.",
  ),
  "still-landing": blame.person(
    "{item} is part of an `abcd land` that is still running.",
    "Wait for it, or end it with `abcd cancel {item}`.",
    { exit: Exit.pending },
  ),
  "land-too-many": blame.person(
    "One stack takes at most {limit} items.",
    "Land the first ones, then run `abcd land --all` again.",
  ),
  "land-protected": blame.person(
    "origin refused the push to {branch}, as it does when that branch is protected. The stack is on your branch {stack}.",
    "{instead}",
  ),
  "land-push-failed": blame.person(
    "The push to {branch} failed, or a hook of yours refused it.",
    "Mend what git reports, then run `{command}`.",
  ),
  "land-origin-busy": blame.person(
    "abcd checked the stack {rounds} times, and each time {branch} moved on origin meanwhile, so nothing was pushed.",
    "Run `{command}` when fewer people are pushing.",
  ),
  "land-not-pushed": blame.person(
    "`abcd land` pushes from your terminal, and made no push within {deadline}.",
    "Run `abcd land` again, with the same items and flags.",
  ),
  "land-ended": blame.person(
    "`abcd land` was ended before it had finished.",
    "Run `abcd land` again, with the same items and flags. What has passed is not checked twice.",
  ),
  "git-cannot-merge": blame.machine(
    "This needs git 2.39 or later, which can merge without a working tree.",
    "Install a newer git, then run the command again.",
  ),
  "nothing-to-edit": blame.person(
    "{item} has no work to edit: none was built here, and none was handed back.",
    "Run `abcd show {item}` to see where it stands.",
  ),
  "edit-tangled": blame.person(
    "Your commits {commits} conflict with the session's new work, which conflicts with the default branch too.",
    "Rename your landing branch, start the edit again, and cherry-pick them there.",
  ),
  "edit-outdated": blame.person(
    "The edit in {folder} is of earlier work on {item}.",
    "Run `abcd edit {item}` to edit the current work. abcd keeps the old folder.",
  ),
  "edit-branch-in-use": blame.person(
    "Your branch {branch} is checked out, and abcd leaves it alone.",
    "Switch to another branch, then run `abcd edit {item} --done`.",
  ),
  "edit-aborted": blame.person(
    "The edit in {folder} no longer holds the part of the work that conflicted.",
    "Run `abcd edit {item}`, which brings that part back.",
  ),
  "being-edited": blame.person(
    "You are editing it in {folder}.",
    "Commit there and run `abcd edit {item} --done`, or discard the edit with `git worktree remove --force {folder}`.",
  ),
  "already-proposed": blame.person(
    "It is in the open pull request {url}.",
    "Merge that pull request, or close it and run the command again.",
  ),
  "no-edit": blame.person("No edit of {item} is open.", "Start one with `abcd edit {item}`."),
  "edit-unfinished": blame.person(
    "The edit in {folder} {problem}.",
    "Finish it there and commit, then run `abcd edit {item} --done`.",
  ),
  "blocker-dropped": blame.person(
    "It is built on the work on {blockers}, which has been dropped.",
    "Build and check it without that work with `abcd collect {item}`, or give it up with `abcd drop {item}`.",
  ),
  "blocker-redone": blame.person(
    "It is built on the work on {blockers}, which has since been changed or sent again.",
    "Once the blocker's new work has passed, build and check this item on top of it with `abcd collect {item}`.",
  ),
  "blocker-conflicts": blame.item(
    "The work on its blocker {blocker} conflicts with the default branch, or with another blocker's, in {paths}.",
    "Mend that with `abcd edit {blocker}`, or land the blockers first.",
  ),
  "blocker-not-landing": blame.person(
    "It is built on the work on {blockers}, which has not landed and is not in this stack.",
    "Land them together with `abcd land {items}`.",
  ),
};

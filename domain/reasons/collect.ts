import { Exit } from "../exit.ts";
import { blame } from "./entry.ts";

const REDO = "Have it redone with `abcd retry {item}`, which tells the agent why.";

export const collectReasons = {
  "nothing-to-collect": blame.person(
    "No branch on origin holds a handed-back report for {item}.",
    "See its state with `abcd show {item}`.",
  ),
  "nothing-to-salvage": blame.person(
    "The session of {item} left no work that this computer can find.",
    "If it is on another branch, run `abcd collect {item} --from <branch>`. To start over, run `abcd retry {item}`.",
  ),
  "not-handed-back": blame.person(
    "{item} has work that was not handed back.",
    "Take it with `abcd collect {item} --salvage`.",
  ),
  "unknown-branch": blame.person(
    "origin has no branch {branch}.",
    "List its branches with `git ls-remote --heads origin`.",
    {
      exit: Exit.usage,
    },
  ),
  "merge-in-work": blame.agent(
    "Commit {commit} is a merge that brings in changes that are not from the default branch. Such a merge can hide changes.",
    "Take the branch's changes as one commit with `abcd collect {item} --salvage`.",
  ),
  "unrelated-history": blame.agent("The branch shares no history with the default branch.", REDO),
  "forbidden-path": blame.agent("Commit {commit} changes {folder}/, which never lands.", REDO),
  "no-work": blame.agent(
    "The branch holds no change that the default branch lacks.",
    "Read the report with `abcd show {item}`. To try again, run `abcd retry {item}`.",
  ),
  "too-many-commits": blame.agent("The branch has more than {limit} commits.", REDO),
  "work-too-large": blame.agent(
    "The branch's commits come to more than {limit}. Build output or dependencies may have been committed.",
    REDO,
  ),
  "secret-in-work": blame.agent(
    "The work holds something that must not be published.",
    "Revoke a real secret now, since the host has seen it and origin may have it, then run `abcd retry {item}`. For a test fixture, add its fingerprint to scan.allow in .abcd/cloud.json, push that to the default branch, and run `abcd collect {item}`.",
  ),
  "secret-on-branch": blame.person(
    "A commit of the work on {item} holds something that must not be published.",
    "Take it out of the branch's history with `git rebase -i`. For a test fixture, add its fingerprint to scan.allow in .abcd/cloud.json, and push that to the default branch.",
  ),
  "tooling-changed": blame.person(
    "The work changes tooling, which decides what the gates run on this computer.",
    "Read the change on {branch}. To approve it, run `abcd collect {item} --allow-tooling-changes`.",
  ),
  "submodule-unavailable": blame.item(
    "A submodule could not be checked out. Its commit may never have been pushed.",
    "If its remote was out of reach, run `abcd collect <item>`. If the commit is missing, run `abcd retry <item>`.",
  ),
  "path-collision": blame.agent(
    "The work adds a path that differs from another only by case or Unicode form. On some computers one would overwrite the other.",
    REDO,
  ),
  conflict: blame.item(
    "Commit {commit} conflicts with today's {base}.",
    "Resolve it yourself with `abcd edit {item}`, or have it redone with `abcd retry {item}`.",
  ),
  "landing-branch-in-use": blame.person(
    "Your branch {branch} is checked out, or has gained commits meanwhile, and abcd leaves it alone.",
    "Switch to another branch if you are on it, then run `abcd collect {item}`.",
  ),
  "landing-branch-blocked": blame.machine(
    "git cannot make the branch {branch} while you have one named {other}.",
    "Rename it with `git branch -m {other} <name>`, then run {command}.",
  ),
  "gate-failed": blame.agent("{step} {outcome}. Its log is {log}", "Read the log. {next}"),
  "gate-fails-on-base": blame.item(
    "{step} {outcome}, and it also fails on the base, without this work. Its log is {log}",
    "If the work should have mended it: {next} Otherwise mend the default branch, or give the gate access to what it needs (docs/gates.md), and check again.",
  ),
  "sandbox-unavailable": blame.machine(
    "The configuration has {setting}, which needs {programs}. That is missing or does not work here, so no gate ran.",
    "Install {programs}, or run the command on a machine that has it.",
  ),
  "unknown-commit": blame.person('"{name}" names no commit here.', "Name a branch or a commit id.", {
    exit: Exit.usage,
  }),
};

import { Exit } from "../exit.ts";
import type { ReasonTable } from "./entry.ts";

const REDO = "Have it redone with `abcd retry {item}`, which tells the agent why.";

export const collectReasons = {
  "nothing-to-collect": {
    exit: Exit.refused,
    blame: "person",
    cause: "No branch on origin holds a handed-back report for {item}.",
    fix: "See its state with `abcd show {item}`.",
  },
  "tip-not-report": {
    exit: Exit.refused,
    blame: "agent",
    cause: "The branch's last commit is not the report alone, so the report may not describe the work.",
    fix: REDO,
  },
  "merge-in-work": {
    exit: Exit.refused,
    blame: "agent",
    cause: "Commit {commit} is a merge, which can hide changes.",
    fix: REDO,
  },
  "forbidden-path": {
    exit: Exit.refused,
    blame: "agent",
    cause: "Commit {commit} changes {folder}/, which never lands.",
    fix: REDO,
  },
  "no-work": {
    exit: Exit.refused,
    blame: "agent",
    cause: "The branch holds no change that the default branch lacks.",
    fix: "Read the report with `abcd show {item}`. To try again, run `abcd retry {item}`.",
  },
  "too-many-commits": {
    exit: Exit.refused,
    blame: "agent",
    cause: "The branch has more than {limit} commits.",
    fix: REDO,
  },
  "work-too-large": {
    exit: Exit.refused,
    blame: "agent",
    cause: "The branch's commits come to more than {limit}. Build output or dependencies may have been committed.",
    fix: REDO,
  },
  "secret-in-work": {
    exit: Exit.refused,
    blame: "agent",
    cause: "The work holds something that must not be published.",
    fix: "It is on origin already, so revoke a real secret now, then run `abcd retry {item}`. For a test fixture, push its fingerprint to scan.allow and run `abcd collect {item}`.",
  },
  "tooling-changed": {
    exit: Exit.refused,
    blame: "person",
    cause: "The work changes tooling, which decides what the gates run on this computer.",
    fix: "Read the change on {branch}. To approve it, run `abcd collect {item} --allow-tooling-changes`.",
  },
  "submodule-unavailable": {
    exit: Exit.refused,
    blame: "item",
    cause: "A submodule could not be checked out. Its commit may never have been pushed.",
    fix: "If its remote was out of reach, run `abcd collect <item>`. If the commit is missing, run `abcd retry <item>`.",
  },
  "path-collision": {
    exit: Exit.refused,
    blame: "agent",
    cause:
      "The work adds a path that differs from another only by case or Unicode form. On some computers one would overwrite the other.",
    fix: REDO,
  },
  conflict: { exit: Exit.refused, blame: "item", cause: "Commit {commit} conflicts with today's {base}.", fix: REDO },
  "landing-branch-in-use": {
    exit: Exit.refused,
    blame: "person",
    cause: "Your branch {branch} is checked out, or has commits that abcd did not put there, and abcd leaves it alone.",
    fix: "Rename it with `git branch -m {branch} <name>`, then run `abcd collect {item}`.",
  },
  "landing-branch-blocked": {
    exit: Exit.refused,
    blame: "machine",
    cause: "git cannot make the branch {branch} while you have one named {other}.",
    fix: "Rename it with `git branch -m {other} <name>`, then run `abcd collect {item}`.",
  },
  "gate-failed": {
    exit: Exit.refused,
    blame: "agent",
    cause: "{step} {outcome}. Its log is {log}",
    fix: "Read the log. {next}",
  },
  "gate-fails-on-base": {
    exit: Exit.refused,
    blame: "item",
    cause: "{step} {outcome}, and it also fails on the base, without this work. Its log is {log}",
    fix: "If the work should have mended it: {next} Otherwise mend the default branch, or admit what the gate needs (docs/configuration.md), and check again.",
  },
  "sandbox-unavailable": {
    exit: Exit.refused,
    blame: "machine",
    cause: 'The configuration has "sandbox": "required", and bubblewrap does not work here. No gate ran.',
    fix: "Install bubblewrap, or collect on a Linux machine that has it.",
  },
  "unknown-commit": {
    exit: Exit.usage,
    blame: "person",
    cause: '"{name}" names no commit here.',
    fix: "Name a branch or a commit id.",
  },
} as const satisfies ReasonTable;

import { Exit } from "../exit.ts";
import type { ReasonTable } from "./entry.ts";

export const repositoryReasons = {
  usage: { exit: Exit.usage, blame: "person", cause: "{problem}", fix: "Run `abcd {verb} --help`." },
  "bad-item": {
    exit: Exit.usage,
    blame: "person",
    cause: '"{text}" is not an item id.',
    fix: "Name a ledger record, such as iss-42 or itd-7, or a GitHub issue by its number or URL.",
  },
  "ambiguous-item": {
    exit: Exit.usage,
    blame: "person",
    cause: '"{text}" could mean {items}.',
    fix: "Run the command again with the id that you mean.",
  },
  "file-unreadable": {
    exit: Exit.usage,
    blame: "person",
    cause: "Cannot read {file}: {problem}.",
    fix: "Check the path and its permissions.",
  },
  "no-repository": {
    exit: Exit.usage,
    blame: "machine",
    cause: "This folder is not inside a git working tree that git will open.",
    fix: "Change to your repository, then run the command again.",
  },
  "folder-gone": {
    exit: Exit.refused,
    blame: "machine",
    cause: "The folder {folder} no longer exists.",
    fix: "Run `abcd list` in any clone of the repository: work that was handed back is still on origin.",
  },
  "no-origin": {
    exit: Exit.usage,
    blame: "machine",
    cause: "This repository has no remote named origin, and a session can only reach work through one.",
    fix: "Run `git remote add origin <url>`, then push your default branch.",
  },
  "no-default-branch": {
    exit: Exit.usage,
    blame: "machine",
    cause: "origin has no default branch: it is empty, or its HEAD names a branch that does not exist.",
    fix: "Run `git push -u origin HEAD`, and make that branch the default on the remote.",
  },
  "origin-unreachable": {
    exit: Exit.refused,
    blame: "machine",
    transient: true,
    cause: "origin could not be read.",
    fix: "Check the network and your git login. Go on once `git ls-remote origin` works without a prompt.",
  },
  "git-missing": {
    exit: Exit.usage,
    blame: "machine",
    cause: "git is not on PATH.",
    fix: "Install git 2.31 or newer.",
  },
  "git-failed": {
    exit: Exit.refused,
    blame: "item",
    transient: true,
    cause: "`git {command}` failed.",
    fix: "Mend what git reports, then run the command again.",
  },
  "no-identity": {
    exit: Exit.usage,
    blame: "machine",
    cause: "git has no name and e-mail address for you in this repository.",
    fix: 'Run `git config user.name "Your Name"` and `git config user.email you@example.com`.',
  },
  "stored-file-damaged": {
    exit: Exit.refused,
    blame: "machine",
    cause: "{file} is damaged: {problem}",
    fix: "Restore the file, or move it away and run the command again.",
  },
  interrupted: {
    exit: Exit.refused,
    blame: "person",
    cause: "The command was interrupted.",
    fix: "Run it again when you are ready.",
  },
  internal: {
    exit: Exit.refused,
    blame: "machine",
    transient: true,
    cause: "abcd met a fault that it has no rule for.",
    fix: "Look at `abcd server logs`, check for a full disk, and report the fault if it is abcd's.",
  },
} as const satisfies ReasonTable;

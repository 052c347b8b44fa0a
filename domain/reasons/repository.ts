import { Exit } from "../exit.ts";
import { blame } from "./entry.ts";

export const repositoryReasons = {
  usage: blame.person("{problem}", "Run `abcd {verb} --help`.", { exit: Exit.usage }),
  "bad-item": blame.person(
    '"{text}" is not an item id.',
    "Name a ledger record, such as iss-42 or itd-7, or an issue on your forge by its number or URL.",
    { exit: Exit.usage },
  ),
  "ambiguous-item": blame.person('"{text}" could mean {items}.', "Run the command again with the id that you mean.", {
    exit: Exit.usage,
  }),
  "file-unreadable": blame.person("Cannot read {file}: {problem}.", "Check the path and its permissions.", {
    exit: Exit.usage,
  }),
  "file-unwritable": blame.person("Cannot write {file}: {problem}.", "Name a file in a folder that you may write to.", {
    exit: Exit.usage,
  }),
  "no-repository": blame.machine(
    "This folder is not inside a git working tree that git will open.",
    "Change to your repository, then run the command again.",
    { exit: Exit.usage },
  ),
  "folder-gone": blame.machine(
    "The folder {folder} no longer exists.",
    "Run `abcd list` in any clone of the repository: work that was handed back is still on origin.",
  ),
  "own-folder-gone": blame.person(
    "The folder that this command was started in no longer exists.",
    "Change to a clone of the repository, and run the command again.",
  ),
  "no-origin": blame.machine(
    "This repository has no remote named origin, and a session can only reach work through one.",
    "Run `git remote add origin <url>`, then push your default branch.",
    { exit: Exit.usage },
  ),
  "no-default-branch": blame.machine(
    "origin has no default branch: it is empty, or its HEAD names a branch that does not exist.",
    "Run `git push -u origin HEAD`, and make that branch the default on the remote.",
    { exit: Exit.usage },
  ),
  "origin-unreachable": blame.machine(
    "origin could not be read.",
    "Check the network and your git login. Go on once `git ls-remote origin` works without a prompt.",
    { transient: true },
  ),
  "git-missing": blame.machine("git is not on PATH.", "Install git 2.31 or newer.", { exit: Exit.usage }),
  "git-failed": blame.item("`git {command}` failed.", "Mend what git reports, then run the command again.", {
    transient: true,
  }),
  "no-identity": blame.machine(
    "git has no name and e-mail address for you in this repository.",
    'Run `git config user.name "Your Name"` and `git config user.email you@example.com`.',
    { exit: Exit.usage },
  ),
  "stored-file-damaged": blame.machine(
    "{file} is damaged: {problem}",
    "Restore the file, or move it away and run the command again.",
  ),
  interrupted: blame.person("The command was interrupted.", "Run it again when you are ready."),
  internal: blame.machine(
    "abcd met an unexpected error.",
    "Look at `abcd server logs`, check for a full disk, and report the fault if it is abcd's.",
    { transient: true },
  ),
};

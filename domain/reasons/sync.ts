import { Exit } from "../exit.ts";
import { blame } from "./entry.ts";

const ANOTHER = "Make an empty private repository of your own, and run `abcd sync init <its URL>`.";

export const syncReasons = {
  "sync-off": blame.person("Sync is off in this repository.", ANOTHER, { exit: Exit.usage }),
  "sync-to-origin": blame.person("{remote} is this project's own repository, which other people may read.", ANOTHER),
  "sync-to-public": blame.person(
    "The forge says that {remote} is public, so nothing is synced to it.",
    "Make it private, or name another with `abcd sync init <remote>`.",
  ),
  "sync-unreachable": blame.machine(
    "git could not read {remote}.",
    "Mend what git reports, then run the command again. `abcd sync init <remote>` names another remote.",
  ),
  "sync-push-failed": blame.machine(
    "{remote} did not take the push.",
    "Mend what git reports, then run `abcd sync`. Nothing is lost meanwhile.",
  ),
  "sync-blocked": blame.machine(
    "The scanner found a problem in the files that sync was about to commit, so nothing was committed.",
    "Edit the file that the scanner names, or leave it out with `abcd sync --skip-file <path>`. Then run `abcd sync`.",
  ),
  "sync-locked": blame.machine(
    "git's lock {file} is less than ten minutes old, so it may be in use.",
    "Run `abcd sync` again in ten minutes. It then removes the lock.",
  ),
  "sync-unknown-file": blame.person("{path} is not a file that abcd syncs. Those are:\n{files}", "Name one of those.", {
    exit: Exit.usage,
  }),
};

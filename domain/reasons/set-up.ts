import { Exit } from "../exit.ts";
import { blame } from "./entry.ts";

export const setUpReasons = {
  "project-file-unreadable": blame.person(
    "{file} cannot be read, so abcd cannot tell how this project is checked. Nothing was written.",
    "Mend the file, then run the command again.",
    { exit: Exit.usage },
  ),
  "unknown-connector-kind": blame.person('"{kind}" is no kind of connector.', "Give `--connector` one of: {kinds}.", {
    exit: Exit.usage,
  }),
  "connector-incomplete": blame.person("A {kind} connector needs more from you. Nothing was written.", "{advice}", {
    exit: Exit.usage,
  }),
  "config-not-editable": blame.person(
    "{file} is not plain UTF-8 JSON with comments, so abcd cannot change it and keep its layout. Nothing was written.",
    "Put its keys and strings in double quotes, or make the change by hand and run `abcd init` with no options.",
    { exit: Exit.usage },
  ),
  "no-commit": blame.person(
    "This repository has no commit yet, and `abcd try` works on a copy of HEAD.",
    "Commit your files, then run the command again.",
    { exit: Exit.usage },
  ),
  "gates-cannot-pass": blame.person(
    "The gates fail before any work is done, in a way that no agent can mend, so no session was started.",
    'Mend the cause above, or name the gates with `--gate "<command>"`. `--no-check` starts the session regardless.',
  ),
  "unknown-trial": blame.person(
    'abcd\'s home holds no trial named "{name}".',
    'Use the name that `abcd try` printed, or start anew with `abcd try "<task>"`.',
    { exit: Exit.usage },
  ),
  "trial-changed-nothing": blame.person(
    "The agent changed none of your files.",
    "Read its report above, then run `abcd try` with a more exact task.",
  ),
};

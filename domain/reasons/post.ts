import { Exit } from "../exit.ts";
import type { ReasonTable } from "./entry.ts";

export const postReasons = {
  "post-unconfirmed": {
    exit: Exit.confirm,
    blame: "person",
    cause: "Nothing was posted, since the text may hold something private.\n{findings}",
    fix: "Mend the text, or post it as it is by running the same command with `--confirm {token}`.",
  },
  "post-token-stale": {
    exit: Exit.confirm,
    blame: "person",
    cause: "Nothing was posted: the token is for another text or destination, and this text has no findings.",
    fix: "Run the command again without --confirm.",
  },
  "post-malformed": {
    exit: Exit.usage,
    blame: "person",
    cause: "Nothing was posted: {problem}.",
    fix: "Mend the text, then run the command again.",
  },
  "bad-target": {
    exit: Exit.usage,
    blame: "person",
    cause: '"{text}" does not name {what}.',
    fix: "Give its number, or its URL in this repository.",
  },
  "post-wrong-target": {
    exit: Exit.usage,
    blame: "person",
    cause: "Nothing was posted: #{number} is a pull request, not an issue.",
    fix: "Check the number. To comment there, use `abcd post pr-comment`.",
  },
  "pull-not-readied": {
    exit: Exit.refused,
    blame: "machine",
    cause: "GitHub did not mark pull request #{number} as ready for review.",
    fix: "Mend what GitHub reports, then run `gh pr ready {number}`.",
  },
} as const satisfies ReasonTable;

import { Exit } from "../exit.ts";
import type { ReasonTable } from "./entry.ts";

export const forgeReasons = {
  "no-forge": {
    exit: Exit.usage,
    blame: "machine",
    cause: "{source} names no GitHub repository.",
    fix: "Set GH_REPO to [host/]owner/name. For an Enterprise origin, `gh auth login --hostname <host>` is enough. On any other forge, push and open the pull request by hand.",
  },
  "gh-missing": {
    exit: Exit.usage,
    blame: "machine",
    cause: "gh is not on PATH, and abcd reaches GitHub through it.",
    fix: "Install the GitHub CLI from https://cli.github.com, then run `gh auth login`.",
  },
  "forge-login": {
    exit: Exit.login,
    blame: "machine",
    cause: "gh has no login that {host} accepts.",
    fix: "Run `gh auth login --hostname {host}`. If a variable such as GH_TOKEN is set, renew or unset it.",
  },
  "forge-not-found": {
    exit: Exit.refused,
    blame: "machine",
    cause: "{host} has no {path}, or hides it from this login.",
    fix: "Check the name, and that the account in `gh auth status --hostname {host}` can see the repository.",
  },
  "forge-refused": {
    exit: Exit.refused,
    blame: "machine",
    cause: "{host} refused {request} with HTTP {status}, and changed nothing.",
    fix: "Mend what GitHub reports. `gh auth status --hostname {host}` shows the account and its scopes.",
  },
  "forge-rate-limited": {
    exit: Exit.refused,
    blame: "machine",
    transient: true,
    cause: "{host} takes no more calls from this login until {until}.",
    fix: "Run the command again after {until}.",
  },
  "forge-unreachable": {
    exit: Exit.refused,
    blame: "machine",
    transient: true,
    cause: "{host} gave no usable answer to {request}.",
    fix: "Go on once `gh api --hostname {host} meta` works. A write may have gone through, so look before repeating it.",
  },
  "forge-list-too-long": {
    exit: Exit.refused,
    blame: "item",
    cause: "{path} on {host} has more than {limit} entries, which is the most that abcd reads.",
    fix: "Use a shorter list: a new tracking issue, say, or a narrower label.",
  },
  "issue-elsewhere": {
    exit: Exit.usage,
    blame: "person",
    cause: "That issue belongs to {theirs}, and this repository is {ours}.",
    fix: "Run the command in a clone of {theirs}. If this repository was renamed, update origin's URL.",
  },
  "issue-missing": {
    exit: Exit.refused,
    blame: "person",
    cause: "{repo} has no issue #{number}.",
    fix: "Check the number with `gh issue list`. A ledger record needs its prefix, as in iss-{number}.",
  },
  "issue-closed": {
    exit: Exit.refused,
    blame: "person",
    cause: "Issue #{number} is closed.",
    fix: "If work remains, run `gh issue reopen {number}`.",
  },
  "issue-is-pull-request": {
    exit: Exit.refused,
    blame: "person",
    cause: "#{number} is a pull request, not an issue.",
    fix: "File an issue that describes the work, and send that.",
  },
  "issue-blocked": {
    exit: Exit.refused,
    blame: "person",
    cause: "Issue #{number} is blocked by {blockers}.",
    fix: "Finish what blocks it, or remove the dependency under Relationships on the issue's page.",
  },
  "issue-too-long": {
    exit: Exit.refused,
    blame: "item",
    cause: "Issue #{number} and its maintainers' comments come to more than {limit} characters.",
    fix: "Move long logs into attachments, or file a shorter issue and send that.",
  },
  "issue-too-nested": {
    exit: Exit.refused,
    blame: "item",
    cause: "The Markdown of issue #{number} is nested too deeply for abcd to tell what it hides.",
    fix: "Flatten its quotes, lists and emphasis, or file a plainer issue and send that.",
  },
} as const satisfies ReasonTable;

import { Exit } from "../exit.ts";
import { blame } from "./entry.ts";

export const forgeReasons = {
  "no-forge": blame.machine(
    "{source} names no GitHub repository.",
    "Set GH_REPO to [host/]owner/name. For an Enterprise origin, `gh auth login --hostname <host>` is enough. On any other forge, push and open the pull request by hand.",
    { exit: Exit.usage },
  ),
  "gh-missing": blame.machine(
    "gh is not on PATH, and abcd reaches GitHub through it.",
    "Install the GitHub CLI from https://cli.github.com, then run `gh auth login`.",
    { exit: Exit.usage },
  ),
  "forge-login": blame.machine(
    "gh has no login that {host} accepts.",
    "Run `gh auth login --hostname {host}`. If a variable such as GH_TOKEN is set, renew or unset it.",
    { exit: Exit.login },
  ),
  "forge-not-found": blame.machine(
    "{host} has no {path}, or hides it from this login.",
    "Check the name, and that the account in `gh auth status --hostname {host}` can see the repository.",
  ),
  "forge-refused": blame.machine(
    "{host} refused {request} with HTTP {status}, and changed nothing.",
    "Mend what GitHub reports. `gh auth status --hostname {host}` shows the account and its scopes.",
  ),
  "forge-rate-limited": blame.machine(
    "{host} takes no more calls from this login until {until}.",
    "Run the command again after {until}.",
    { transient: true },
  ),
  "forge-unreachable": blame.machine(
    "{host} gave no usable answer to {request}.",
    "Go on once `gh api --hostname {host} meta` works. A write may have gone through, so look before repeating it.",
    { transient: true },
  ),
  "forge-list-too-long": blame.item(
    "{path} on {host} has more than {limit} entries, which is the most that abcd reads.",
    "Use a shorter list: a new tracking issue, say, or a narrower label.",
  ),
  "issue-elsewhere": blame.person(
    "That issue belongs to {theirs}, and this repository is {ours}.",
    "Run the command in a clone of {theirs}. If this repository was renamed, update origin's URL.",
    { exit: Exit.usage },
  ),
  "issue-missing": blame.person(
    "{repo} has no issue #{number}.",
    "Check the number with `gh issue list`. A ledger record needs its prefix, as in iss-{number}.",
  ),
  "issue-closed": blame.person("Issue #{number} is closed.", "If work remains, run `gh issue reopen {number}`."),
  "issue-is-pull-request": blame.person(
    "#{number} is a pull request, not an issue.",
    "File an issue that describes the work, and send that.",
  ),
  "issue-blocked": blame.person(
    "Issue #{number} is blocked by {blockers}.",
    "Finish what blocks it, or remove the dependency under Relationships on the issue's page.",
  ),
  "issue-too-long": blame.item(
    "Issue #{number} and its maintainers' comments come to more than {limit} characters.",
    "Move long logs into attachments, or file a shorter issue and send that.",
  ),
  "issue-too-nested": blame.item(
    "The Markdown of issue #{number} is nested too deeply for abcd to tell what it hides.",
    "Flatten its quotes, lists and emphasis, or file a plainer issue and send that.",
  ),
  "post-unconfirmed": blame.person(
    "Nothing was posted, since the text may hold something private.\n{findings}",
    "Mend the text, or post it as it is by running the same command with `--confirm {token}`.",
    { exit: Exit.confirm },
  ),
  "post-token-stale": blame.person(
    "Nothing was posted: the token is for another text or destination, and this text has no findings.",
    "Run the command again without --confirm.",
    { exit: Exit.confirm },
  ),
  "post-malformed": blame.person("Nothing was posted: {problem}.", "Mend the text, then run the command again.", {
    exit: Exit.usage,
  }),
  "bad-target": blame.person('"{text}" does not name {what}.', "Give its number, or its URL in this repository.", {
    exit: Exit.usage,
  }),
  "post-wrong-target": blame.person(
    "Nothing was posted: #{number} is a pull request, not an issue.",
    "Check the number. To comment there, use `abcd post pr-comment`.",
    { exit: Exit.usage },
  ),
  "pull-not-readied": blame.machine(
    "GitHub did not mark pull request #{number} as ready for review.",
    "Mend what GitHub reports, then run `gh pr ready {number}`.",
  ),
};

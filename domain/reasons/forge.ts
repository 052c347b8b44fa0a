import { Exit } from "../exit.ts";
import { blame } from "./entry.ts";

/** The person does not use a forge through abcd. That is no fault where nothing needs one. */
export const FORGE_ABSENT = ["no-forge", "gh-missing", "glab-missing", "forge-no-login"] as const;

export const forgeReasons = {
  "no-forge": blame.machine(
    "{source} names no repository on a forge that abcd knows.",
    'For a server of your own, set ABCD_FORGE to github, gitlab or gitea, or put "forge" in .abcd/cloud.json. GH_REPO names a GitHub repository as [host/]owner/name. On any other forge, push and open the pull request by hand.',
    { exit: Exit.usage },
  ),
  "gh-missing": blame.machine(
    "gh is not on PATH, and abcd reaches GitHub through it.",
    "Install the GitHub CLI from https://cli.github.com, then run `gh auth login`.",
    { exit: Exit.usage },
  ),
  "glab-missing": blame.machine(
    "glab is not on PATH, and abcd reaches GitLab through it.",
    "Install the GitLab CLI from https://gitlab.com/gitlab-org/cli, then run `glab auth login`.",
    { exit: Exit.usage },
  ),
  "forge-unknown": blame.machine(
    'ABCD_FORGE is "{name}", which is no forge that abcd knows.',
    "Set it to github, gitlab or gitea (also for Forgejo), or unset it.",
    { exit: Exit.usage },
  ),
  "forge-address": blame.machine(
    "{variable} is not a web address.",
    "Set it to the address of the forge's front page, such as https://git.example.com:3000/forge, or unset it.",
    { exit: Exit.usage },
  ),
  "forge-elsewhere": blame.machine(
    "GITEA_URL names {host}, but that server does not use origin's ssh host, {origin}.",
    "Set GITEA_URL and GITEA_TOKEN for origin's server, or give origin the URL that the repository's page shows.",
    { exit: Exit.usage },
  ),
  "forge-no-login": blame.machine("abcd has no login for {host}.", "{logIn}", { exit: Exit.login }),
  "forge-login": blame.machine("abcd has no login that {host} accepts.", "{logIn}", { exit: Exit.login }),
  "forge-cannot": blame.person("On {forge}, abcd cannot {what}.", "{instead}", { exit: Exit.usage }),
  "connector-needs-github": blame.person(
    "A {kind} connector runs only on GitHub, and origin is on {forge}.",
    "Use a connector that works with any origin: `abcd init --connector local`, or a script of your own.",
    { exit: Exit.usage },
  ),
  "forge-not-found": blame.machine(
    "{host} has no {path}, or hides it from this login.",
    "Check the name, and that your account can see the repository. {seeAccount}",
  ),
  "forge-refused": blame.machine(
    "{host} refused {request} with HTTP {status}, and changed nothing.",
    "Mend what the forge reports. {seeAccount}",
  ),
  "forge-rate-limited": blame.machine(
    "{host} takes no more calls from this login until {until}.",
    "Run the command again after {until}.",
    { transient: true },
  ),
  "forge-unreachable": blame.machine(
    "{host} gave no usable answer to {request}.",
    "{tryAgain} A write may have gone through, so look before repeating it.",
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
    "Check the number in the list of issues. A ledger record needs its prefix, as in iss-{number}.",
  ),
  "issue-closed": blame.person("Issue #{number} is closed.", "If work remains, reopen it at {url}."),
  "issue-confidential": blame.item(
    "Issue #{number} is confidential, and nothing private goes to an agent.",
    "Turn its confidentiality off, or file an issue with what may be shared, and send that.",
  ),
  "issue-is-pull-request": blame.person(
    "#{number} is a pull request, not an issue.",
    "File an issue that describes the work, and send that.",
  ),
  "issue-blocked": blame.person(
    "Issue #{number} is blocked by {blockers}.",
    "Finish what blocks it, or remove the dependency on the issue's page.",
  ),
  "issue-too-long": blame.item(
    "Issue #{number} and its maintainers' comments come to more than {limit} characters.",
    "Move long logs into attachments, or file a shorter issue and send that.",
  ),
  "issue-too-nested": blame.item(
    "The Markdown of issue #{number} is nested too deeply for abcd to check it for hidden text.",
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
    "The forge did not mark pull request #{number} as ready for review.",
    "Mend what it reports, then {how}.",
  ),
};

import { Exit } from "../exit.ts";
import { blame } from "./entry.ts";

export const connectorReasons = {
  "not-initialised": blame.machine(
    "This repository has no .abcd/cloud.json.",
    "Run `abcd init`, then commit and push what it writes.",
    { exit: Exit.usage },
  ),
  "setup-unpushed": blame.machine(
    "{file} is not on origin's default branch, {branch}, which is where abcd and its sessions read it.",
    "Commit what `abcd init` writes, and get it onto {branch} on origin.",
    { exit: Exit.usage },
  ),
  "bad-config": blame.machine(
    "{file} is not valid: {problem}.",
    "Mend the file (docs/configuration.md lists every key). If it is a committed file, push it too.",
    { exit: Exit.usage },
  ),
  "no-connector": blame.machine(
    "No connector is declared on origin's default branch, so there is nowhere to start a session.",
    'Run `abcd init --connector <kind>` or `abcd init --agent "<command>"`, then commit and push.',
    { exit: Exit.usage },
  ),
  "which-connector": blame.machine(
    "Several connectors are declared, and abcd does not guess which to use: {names}.",
    "Name one with `--connector <name>`.",
    { exit: Exit.usage },
  ),
  "unknown-connector": blame.machine(
    'No connector is named "{name}". Declared: {names}.',
    "Name a declared one with `--connector <name>`, or push the declaration to origin's default branch.",
    { exit: Exit.usage },
  ),
  "connector-cannot-launch": blame.machine(
    "The connector {connector} has no launch script.",
    "Add `launch=` to its connector.conf, or start a session by hand with the text from `abcd brief`.",
    { exit: Exit.usage },
  ),
  "host-tool-missing": blame.machine(
    "The program that the connector {connector} needs is missing. Nothing was started.",
    "Install it or put it on PATH, then send again.",
  ),
  "host-login-missing": blame.machine(
    "The connector {connector} has no login. Nothing was started.",
    "Log in with the host's own tool, then send again.",
    { exit: Exit.login },
  ),
  "host-login-expired": blame.machine(
    "The login of the connector {connector} has expired. Nothing was started.",
    "Renew it by hand with the host's own tool, then send again. abcd never renews a login.",
    { exit: Exit.login },
  ),
  "host-environment-unknown": blame.machine(
    "The host of the connector {connector} does not know that environment. Nothing was started.",
    "Put the id of an existing environment in .abcd/.work.local/cloud/environment, then send again.",
  ),
  "host-environment-wrong-kind": blame.machine(
    "The environment is of a kind that the connector {connector} cannot use. Nothing was started.",
    "Put the id of a suitable environment in .abcd/.work.local/cloud/environment, then send again.",
  ),
  "host-refused": blame.host(
    "The host of the connector {connector} refused to start a session. Nothing was started.",
    "Mend what the host reports, then send again.",
  ),
  "host-lacks-repository": blame.machine(
    "The host of the connector {connector} has no access to this repository. Nothing was started.",
    "{remedy}, then send again.",
  ),
  "host-setting-missing": blame.machine(
    "The connector {connector} needs connectors.{connector}.{key} in .abcd/.work.local/settings.json. Nothing was started.",
    "Add it as docs/hosts/{page}.md says, then send again.",
    { exit: Exit.usage },
  ),
  "host-waits": blame.person(
    "The session is not working: it waits for you on the host.",
    "Open it (`abcd show {item}` names it), and answer there. abcd goes on waiting. To give up, run `abcd cancel {item}`.",
    { exit: Exit.pending },
  ),
  "host-unasked": blame.machine(
    "abcd cannot ask the host how the session is doing. With this host, abcd has no other way to get the work.",
    "Mend what the host reports. If your key is in an environment variable, run `abcd wait {item}` in a shell where that is set. abcd keeps asking.",
    { exit: Exit.pending },
  ),
  "host-has-work": blame.person(
    "The session's work is still on the host. Either the session waits for you, or abcd could not ask the host about it.",
    "Answer the session on the host, or mend what the host reports, and run `abcd collect {item}` again.",
  ),
  "host-patch-unusable": blame.agent(
    "The host gave a patch that git cannot apply to the commit that the session began from.",
    "Take the changes from the session's page (`abcd show {item}` has its link), or run `abcd retry {item}`.",
  ),
  "live-run-unconfirmed": blame.person(
    "This starts a session through the connector {connector}, which costs about as much as sending a small item. Nothing was started.",
    "To go ahead, run `abcd doctor --live-host {connector} --yes`.",
    { exit: Exit.confirm },
  ),
  "host-route-unknown": blame.machine(
    "The connector {connector} has several routes, and your settings do not pick one. Nothing was started.",
    "Set connectors.{connector}.route in .abcd/.work.local/settings.json, then send again.",
    { exit: Exit.usage },
  ),
  "host-needs-consent": blame.machine(
    "The program of the connector {connector} asks a question that only you may answer. Nothing was started.",
    "Run `{command}` in a terminal, answer it, then send again.",
    { exit: Exit.confirm },
  ),
  "host-token-missing": blame.machine(
    "The connector {connector} has no usable token: {problem}. Nothing was started.",
    "{remedy}, then send again.",
    { exit: Exit.login },
  ),
  "host-token-refused": blame.machine(
    "The host of the connector {connector} does not accept its token. Nothing was started.",
    "Make a new token at the host, put it where your settings say that it is, then send again.",
    { exit: Exit.login },
  ),
  "host-rate-limited": blame.host(
    "The host of the connector {connector} starts no more sessions for now. Nothing was started.",
    "Send again {when}.",
  ),
  "host-unreachable": blame.host(
    "The host of the connector {connector} could not be reached. Nothing was started.",
    "Send again once this computer can reach it.",
  ),
  "cancel-failed": blame.host(
    "The cancel script of the connector {connector} failed, so the session may still be running.",
    "End the session with the host's own tool.",
  ),
  "brief-too-long": blame.item(
    "The brief is longer than the {limit} that the connector {connector} can carry. Nothing was started.",
    "Shorten the item or the note, then send again.",
  ),
  "connector-setup-failed": blame.host(
    "The setup script of the connector {connector} failed.",
    "Mend {script}, then run `setup` again.",
  ),
  "running-as-root": blame.machine("{what} does not run as root.", "Run it as an ordinary user."),
};

import { Exit } from "../exit.ts";
import type { ReasonTable } from "./entry.ts";

export const connectorReasons = {
  "not-initialised": {
    exit: Exit.usage,
    blame: "machine",
    cause: "This repository has no .abcd/cloud.json.",
    fix: "Run `abcd init`, then commit and push what it writes.",
  },
  "setup-unpushed": {
    exit: Exit.usage,
    blame: "machine",
    cause: "{file} is not on origin's default branch, {branch}, which is where abcd and its sessions read it.",
    fix: "Commit what `abcd init` writes, and get it onto {branch} on origin.",
  },
  "bad-config": {
    exit: Exit.usage,
    blame: "machine",
    cause: "{file} is not valid: {problem}.",
    fix: "Mend the file (docs/configuration.md lists every key). If it is a committed file, push it too.",
  },
  "no-connector": {
    exit: Exit.usage,
    blame: "machine",
    cause: "No connector is declared on origin's default branch, so there is nowhere to start a session.",
    fix: 'Run `abcd init --connector <kind>` or `abcd init --agent "<command>"`, then commit and push.',
  },
  "which-connector": {
    exit: Exit.usage,
    blame: "machine",
    cause: "Several connectors are declared, and abcd does not guess: {names}.",
    fix: "Name one with `--connector <name>`.",
  },
  "unknown-connector": {
    exit: Exit.usage,
    blame: "machine",
    cause: 'No connector is named "{name}". Declared: {names}.',
    fix: "Name a declared one with `--connector <name>`, or push the declaration to origin's default branch.",
  },
  "connector-cannot-launch": {
    exit: Exit.usage,
    blame: "machine",
    cause: "The connector {connector} has no launch script.",
    fix: "Add `launch=` to its connector.conf, or start a session by hand with the text from `abcd brief`.",
  },
  "host-tool-missing": {
    exit: Exit.refused,
    blame: "machine",
    cause: "The program that the connector {connector} needs is missing. Nothing was started.",
    fix: "Install it or put it on PATH, then send again.",
  },
  "host-login-missing": {
    exit: Exit.login,
    blame: "machine",
    cause: "The connector {connector} has no login. Nothing was started.",
    fix: "Log in with the host's own tool, then send again.",
  },
  "host-login-expired": {
    exit: Exit.login,
    blame: "machine",
    cause: "The login of the connector {connector} has expired. Nothing was started.",
    fix: "Renew it by hand with the host's own tool, then send again. abcd never renews a login.",
  },
  "host-environment-unknown": {
    exit: Exit.refused,
    blame: "machine",
    cause: "The host of the connector {connector} does not know that environment. Nothing was started.",
    fix: "Put the id of an existing environment in .abcd/.work.local/cloud/environment, then send again.",
  },
  "host-environment-wrong-kind": {
    exit: Exit.refused,
    blame: "machine",
    cause: "The environment is of a kind that the connector {connector} cannot use. Nothing was started.",
    fix: "Put the id of a suitable environment in .abcd/.work.local/cloud/environment, then send again.",
  },
  "host-refused": {
    exit: Exit.refused,
    blame: "host",
    cause: "The host of the connector {connector} refused to start a session. Nothing was started.",
    fix: "Mend what the host reports, then send again.",
  },
  "host-route-unknown": {
    exit: Exit.usage,
    blame: "machine",
    cause: "The connector {connector} has several routes, and your settings do not pick one. Nothing was started.",
    fix: "Set connectors.{connector}.route in .abcd/.work.local/settings.json, then send again.",
  },
  "host-needs-consent": {
    exit: Exit.confirm,
    blame: "machine",
    cause: "The program of the connector {connector} asks a question that only you may answer. Nothing was started.",
    fix: "Run `{command}` in a terminal, answer it, then send again.",
  },
  "host-token-missing": {
    exit: Exit.login,
    blame: "machine",
    cause: "The connector {connector} has no usable token: {problem}. Nothing was started.",
    fix: "{remedy}, then send again.",
  },
  "host-token-refused": {
    exit: Exit.login,
    blame: "machine",
    cause: "The host of the connector {connector} does not accept its token. Nothing was started.",
    fix: "Make a new token at the host, put it where your settings say that it is, then send again.",
  },
  "host-rate-limited": {
    exit: Exit.refused,
    blame: "host",
    cause: "The host of the connector {connector} starts no more sessions for now. Nothing was started.",
    fix: "Send again {when}.",
  },
  "host-unreachable": {
    exit: Exit.refused,
    blame: "host",
    cause: "The host of the connector {connector} could not be reached. Nothing was started.",
    fix: "Send again once this computer can reach it.",
  },
  "brief-too-long": {
    exit: Exit.refused,
    blame: "item",
    cause: "The brief is longer than the {limit} that the connector {connector} can carry. Nothing was started.",
    fix: "Shorten the item or the note, then send again.",
  },
  "connector-setup-failed": {
    exit: Exit.refused,
    blame: "host",
    cause: "The setup script of the connector {connector} failed.",
    fix: "Mend {script}, then run `setup` again.",
  },
  "running-as-root": {
    exit: Exit.refused,
    blame: "machine",
    cause: "{what} does not run as root.",
    fix: "Run it as an ordinary user.",
  },
} as const satisfies ReasonTable;

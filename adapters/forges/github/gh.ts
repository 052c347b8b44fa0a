import { refusal } from "../../../domain/refusal.ts";
import { gitComplaint } from "../../git/git.ts";
import { hasCode } from "../../system/files.ts";
import { askProgram } from "../../system/processes.ts";
import { cancelSignal } from "../../system/scope.ts";
import type { ApiCall, ApiServer } from "../api.ts";
import { loginKeyOf } from "../remote.ts";
import { parseResponse } from "../response.ts";

interface GhResult {
  readonly exitCode: number | undefined;
  readonly stdout: string;
  readonly problem: string;
}

const API_VERSION = "2022-11-28";
const TIMEOUT_MS = 30_000;
const GH_NEEDS_LOGIN = 4;
// A person's own settings could colour the output, page it, or mix a trace into it.
const PLAIN_OUTPUT = {
  NO_COLOR: "1",
  CLICOLOR_FORCE: "0",
  GH_FORCE_TTY: "",
  GH_DEBUG: "0",
  GH_PROMPT_DISABLED: "1",
  GH_NO_UPDATE_NOTIFIER: "1",
};
const CHOOSES_THE_LOGIN = [
  "GH_TOKEN",
  "GITHUB_TOKEN",
  "GH_ENTERPRISE_TOKEN",
  "GITHUB_ENTERPRISE_TOKEN",
  "GH_CONFIG_DIR",
  "XDG_CONFIG_HOME",
  "HOME",
];

async function runGh(args: readonly string[], input = ""): Promise<GhResult | undefined> {
  const result = await askProgram("gh", args, { env: PLAIN_OUTPUT, input, timeout: TIMEOUT_MS });
  cancelSignal()?.throwIfAborted();
  if (hasCode(result, "ENOENT")) return undefined;
  const problem = result.timedOut ? `Nothing came in ${TIMEOUT_MS / 1000} seconds.` : gitComplaint(result.stderr);
  return { exitCode: result.exitCode, stdout: result.stdout, problem };
}

export function adviceFor(host: string): ApiServer["advice"] {
  return {
    logIn: `Run \`gh auth login --hostname ${host}\`. If a variable such as GH_TOKEN is set, renew or unset it.`,
    seeAccount: `\`gh auth status --hostname ${host}\` shows the account and its scopes.`,
    tryAgain: `Go on once \`gh api --hostname ${host} meta\` works.`,
  };
}

export async function callApi(host: string, { method, path, body, etag }: ApiCall): ReturnType<ApiServer["call"]> {
  const headers = [
    "Accept: application/vnd.github+json",
    `X-GitHub-Api-Version: ${API_VERSION}`,
    ...(etag ? [`If-None-Match: ${etag}`] : []),
  ];
  const flags = [`--hostname=${host}`, `--method=${method}`, ...headers.map((header) => `--header=${header}`)];
  const input = body === undefined ? [] : ["--input=-"];
  const result = await runGh(["api", "--include", ...flags, ...input, "--", path], JSON.stringify(body));
  if (!result) throw refusal("gh-missing", {});
  if (result.exitCode === GH_NEEDS_LOGIN) throw refusal("forge-login", { host, ...adviceFor(host) });
  const answer = parseResponse(result.stdout);
  // gh fails on every status from 300 up. A failure below that means that the body was cut short, or that
  // GraphQL lists errors in it, which are the caller's to read.
  const isCutShort = result.exitCode !== 0 && path !== "graphql";
  return !answer || (answer.status < 300 && isCutShort) ? { problem: result.problem } : answer;
}

/** Whether gh's own configuration has an account on this host. Asks no server. */
export async function hasAccountOn(host: string): Promise<boolean> {
  const result = await runGh(["config", "get", `--host=${host}`, "user"]);
  return result?.exitCode === 0 && result.stdout.trim() !== "";
}

export function loginKey(host: string): string {
  return loginKeyOf(host, CHOOSES_THE_LOGIN);
}

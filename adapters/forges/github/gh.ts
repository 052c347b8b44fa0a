import { createHash } from "node:crypto";
import { type Refusal, refusal } from "../../../domain/refusal.ts";
import { gitComplaint } from "../../git/git.ts";
import { hasCode } from "../../system/files.ts";
import { askProgram } from "../../system/processes.ts";
import { cancelSignal, environment } from "../../system/scope.ts";
import { type ApiResponse, parseResponse } from "./response.ts";

export interface ApiCall {
  readonly host: string;
  readonly method: "GET" | "POST" | "PATCH";
  /** From the API's root, with its query and no leading slash. */
  readonly path: string;
  readonly body?: unknown;
  readonly etag?: string;
}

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

/** Makes one request, and gives the response whatever its status. */
export async function callApi(call: ApiCall): Promise<ApiResponse> {
  const { host, method, path, body, etag } = call;
  const headers = [
    "Accept: application/vnd.github+json",
    `X-GitHub-Api-Version: ${API_VERSION}`,
    ...(etag ? [`If-None-Match: ${etag}`] : []),
  ];
  const flags = [`--hostname=${host}`, `--method=${method}`, ...headers.map((header) => `--header=${header}`)];
  const input = body === undefined ? [] : ["--input=-"];
  const result = await runGh(["api", "--include", ...flags, ...input, "--", path], JSON.stringify(body));
  if (!result) throw refusal("gh-missing", {});
  if (result.exitCode === GH_NEEDS_LOGIN) throw refusal("forge-login", { host });
  const answer = parseResponse(result.stdout);
  // gh fails on every status from 300 up. A failure below that means that the body was cut short, or that
  // GraphQL lists errors in it, which are the caller's to read.
  const isCutShort = result.exitCode !== 0 && path !== "graphql";
  if (!answer || (answer.status < 300 && isCutShort)) throw noUsableAnswer(call, result.problem);
  return answer;
}

/** The path as a message names it. */
export function barePath({ path }: ApiCall): string {
  return `/${path.replace(/\?.*/, "")}`;
}

export function requestLine(call: ApiCall): string {
  return `${call.method} ${barePath(call)}`;
}

export function noUsableAnswer(call: ApiCall, detail: string): Refusal {
  return refusal("forge-unreachable", { host: call.host, request: requestLine(call) }, detail);
}

/** Whether gh's own configuration has an account on this host. Asks no server. */
export async function hasAccountOn(host: string): Promise<boolean> {
  const result = await runGh(["config", "get", `--host=${host}`, "user"]);
  return result?.exitCode === 0 && result.stdout.trim() !== "";
}

/** Keeps what is remembered for one login from another's, since one worker serves shells with different tokens. */
export function loginKey(host: string): string {
  const choice = CHOOSES_THE_LOGIN.map((name) => environment()[name]);
  return `${host} ${createHash("sha256").update(JSON.stringify(choice)).digest("hex")}`;
}

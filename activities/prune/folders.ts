import { existsSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import type { Request } from "../../domain/hand-off/request.ts";
import { plannedSession, sessionStatus } from "../hand-off/session.ts";
import { homePath } from "../home/home.ts";
import { listRequests, requestPath } from "../home/requests.ts";
import { namesIn } from "../system/files.ts";

export type ItemRequest = Exclude<Request, { kind: "drain" }>;

/** A request's small records stay: `show` reads them, and one binds the request to its run. */
const LOGS = /^(?:gates|reviewers|.+\.(?:log|out))$/;

export async function itemRequests(): Promise<ItemRequest[]> {
  return (await listRequests()).filter((request) => request.kind !== "drain");
}

/** These paths, under each repository's folder in the home, where they exist. */
async function amongClones(...paths: string[]): Promise<string[]> {
  const repositories = await namesIn(homePath("worktrees"));
  return repositories
    .flatMap((name) => paths.map((path) => homePath("worktrees", name, path)))
    .filter((path) => existsSync(path));
}

/** The clones and logs that one request made. */
export async function leftBy({ id, item }: ItemRequest): Promise<string[]> {
  const name = `${item}-${id}`;
  const clones = await amongClones(join("collect", name), join("collect", `${name}-base`), join("sessions", name));
  const logs = (await namesIn(requestPath(id))).filter((each) => LOGS.test(each));
  return [...clones, ...logs.map((each) => requestPath(id, each))];
}

/** The gates' package caches, and what `abcd preflight` left. Every gate that uses them holds the preflight lock. */
export function gateLeftovers(): Promise<string[]> {
  return amongClones("cache", "preflight");
}

/** An agent on this computer can outlive its hand-off. Only such a session has a clone, so no host is asked. */
export async function isAgentRunning(request: ItemRequest): Promise<boolean> {
  if (request.kind !== "send" || (await amongClones(join("sessions", `${request.item}-${request.id}`))).length === 0)
    return false;
  const planned = await plannedSession(request).catch(() => undefined);
  return planned !== undefined && (await sessionStatus(planned)).state === "running";
}

/** The space on disk, as far as it can be read. No link is followed. */
export async function bytesIn(paths: readonly string[]): Promise<number> {
  const { stdout } = await execa("du", ["-skc", "--", ...paths], { reject: false });
  return (Number.parseInt(stdout.split("\n").at(-1) ?? "", 10) || 0) * 1024;
}

import { existsSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { namesIn } from "../system/files.ts";
import { homePath } from "./home.ts";
import { requestPath } from "./request-files.ts";
import type { ItemRequest } from "./requests.ts";

/** A request's small records stay: `show` reads them, and one binds the request to its run. */
const LOGS = /^(?:gates|reviewers|.+\.(?:log|out))$/;

/** These paths, under each repository's folder in the home, where they exist. */
async function amongClones(...paths: string[]): Promise<string[]> {
  const repositories = await namesIn(homePath("worktrees"));
  return repositories
    .flatMap((name) => paths.map((path) => homePath("worktrees", name, path)))
    .filter((path) => existsSync(path));
}

/** The clones and logs that one request made. */
export async function filesLeftBy({ id, item }: ItemRequest): Promise<string[]> {
  const name = `${item}-${id}`;
  const gates = ["", "-base"].flatMap((clone) =>
    ["", "-home", "-index"].map((part) => join("collect", name + clone + part)),
  );
  const clones = await amongClones(...gates, join("sessions", name));
  const logs = (await namesIn(requestPath(id))).filter((each) => LOGS.test(each));
  return [...clones, ...logs.map((each) => requestPath(id, each))];
}

/** The gates' package caches, and what `abcd preflight` left. Every gate that uses them holds the preflight lock. */
export function gateLeftovers(): Promise<string[]> {
  return amongClones("cache", "preflight");
}

/** The space on disk, as far as it can be read. No link is followed. */
export async function bytesIn(paths: readonly string[]): Promise<number> {
  const { stdout } = await execa("du", ["-skc", "--", ...paths], { reject: false });
  return (Number.parseInt(stdout.split("\n").at(-1) ?? "", 10) || 0) * 1024;
}

/** Only a session on this computer has one. */
export async function hasSessionClone({ id, item }: ItemRequest): Promise<boolean> {
  return (await amongClones(join("sessions", `${item}-${id}`))).length > 0;
}

import { existsSync, readdirSync, realpathSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { userInfo } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { isWithin } from "../../domain/path-folding.ts";
import { homePath } from "../home/home.ts";
import { toolPaths } from "./toolchains.ts";

/** What a gate sees in any sandbox. */
export interface View {
  readonly clone: string;
  /** The person's home, and the folder that stands in for it. */
  readonly home: string;
  readonly gateHome: string;
  /** abcd's own package cache for this repository. It stands in for `CACHES`. */
  readonly cache: string;
  readonly hidden: readonly string[];
  /** Read-only, and inside what is hidden. */
  readonly shown: readonly string[];
}

/** Homes, other disks, and the sockets of key agents, desktop buses and container engines. */
const PRIVATE = ["/home", "/Users", "/root", "/mnt", "/media", "/Volumes", "/run", "/tmp", "/var/tmp"];
const SYSTEM_NEEDS = ["/etc/resolv.conf", "/run/postgresql", "/run/mysqld", "/run/current-system"];
// biome-ignore format: a table
export const CACHES = [".cache", ".npm", ".yarn/berry", ".bun/install/cache", ".m2/repository", ".m2/wrapper", ".gradle", ".cargo/registry", ".cargo/git", "go/pkg", "Library/Caches"];

/** The variables that a gate with this home and folder gets in any sandbox. */
export function sandboxVariables(home: string, folder: string, temporary: string): Record<string, string> {
  // Poetry would keep its environment in the cache, and with it what earlier work has installed.
  const POETRY_VIRTUALENVS_PATH = join(home, "virtualenvs");
  return { HOME: home, TMPDIR: temporary, MISE_TRUSTED_CONFIG_PATHS: folder, POETRY_VIRTUALENVS_PATH };
}

/** `checkout` is the person's, which is hidden. `readable` are the paths that they let gates read. */
export async function viewFor(
  places: Pick<View, "clone" | "home" | "gateHome" | "cache">,
  checkout: readonly string[],
  readable: readonly string[],
  env: Readonly<Record<string, string>>,
): Promise<View> {
  const { home, cache } = places;
  const hidden = real([...PRIVATE, home, passwdHome(), homePath(), ...checkout]).filter((path) => path !== "/");
  const isHidden = (path: string): boolean => hidden.some((folder) => isWithin(path, folder));
  const ours = realpathSync(homePath());
  const tools = toolPaths(env, home, isHidden).filter((tool) =>
    real([tool]).some((path) => !hidden.some((folder) => isWithin(folder, path)) && !isWithin(path, ours)),
  );
  const shown = [
    ...real(SYSTEM_NEEDS),
    ...tools.flatMap((path) => aroundCaches(path, home)),
    ...readable.flatMap((path) => aroundCaches(resolve(path.replace(/^~/, home)), home)),
  ];
  await Promise.all(CACHES.map((folder) => mkdir(join(cache, folder), { recursive: true })));
  return { ...places, hidden: outermost(hidden), shown: [...new Set(shown.filter(isHidden))] };
}

/** A cache cannot be mounted inside a read-only folder, so one that holds any is shown entry by entry. */
function aroundCaches(path: string, home: string): string[] {
  const caches = CACHES.map((cache) => join(home, cache));
  if (!isWithin(path, home) || !existsSync(path) || !caches.some((cache) => isWithin(dirname(cache), path)))
    return [path];
  return readdirSync(path)
    .map((name) => join(path, name))
    .flatMap((entry) => (caches.includes(entry) ? [] : aroundCaches(entry, home)));
}

function real(paths: readonly string[]): string[] {
  return paths.filter((path) => isAbsolute(path) && existsSync(path)).map((path) => realpathSync(path));
}

export function outermost(paths: readonly string[]): string[] {
  return [...new Set(paths)].filter((path) => !paths.some((other) => other !== path && isWithin(path, other)));
}

function passwdHome(): string {
  try {
    return userInfo().homedir;
  } catch {
    // A user with no passwd entry, as in many containers.
    return "";
  }
}

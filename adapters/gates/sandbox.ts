import { existsSync, realpathSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { homedir, userInfo } from "node:os";
import { basename, dirname, isAbsolute, join } from "node:path";
import { execa } from "execa";
import { isWithin } from "../../domain/path-folding.ts";
import { homePath } from "../home/home.ts";
import { findProgram } from "../system/processes.ts";

interface Sandbox {
  readonly bubblewrap: string;
  readonly clone: string;
  /** abcd's own package cache for this repository. */
  readonly cache: string;
  /** The person's checkout, which is hidden. */
  readonly checkout: readonly string[];
  /** Paths that the person lets gates read. */
  readonly readable: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

const ISOLATION =
  "--unshare-pid --unshare-ipc --die-with-parent --cap-drop ALL --ro-bind / / --dev /dev --proc /proc".split(" ");
/** Homes, other disks, and the sockets of key agents, desktop buses and container engines. */
const PRIVATE = ["/home", "/root", "/mnt", "/media", "/run", "/tmp", "/var/tmp"];
const SYSTEM_NEEDS = ["/etc/resolv.conf", "/run/postgresql", "/run/mysqld", "/run/current-system"];
/** Version managers whose shims need more than their own folder. */
const TOOLCHAINS = [
  ".rustup",
  ".pyenv",
  ".rbenv",
  ".volta",
  ".asdf",
  ".tool-versions",
  ".sdkman/candidates",
  ".local/share/mise",
  ".local/share/uv/python",
  ".local/share/uv/tools",
  ".local/share/pipx",
  ".local/pipx",
];
const BESIDE_BIN = ["lib", "lib64", "libexec", "include", "pyvenv.cfg"];
const NAMES_A_PATH =
  /CERT|CA_BUNDLE|CAINFO|^(JAVA_HOME|MAVEN_HOME|GOROOT|RUSTUP_HOME|VIRTUAL_ENV|CONDA_PREFIX|DOTNET_ROOT)$/;
const CACHES = [".cache", ".npm", ".m2/repository", ".gradle", ".cargo/registry", ".cargo/git", "go/pkg"];

/** bubblewrap's path, if it is installed and this kernel lets it run. */
export async function workingBubblewrap(): Promise<string | undefined> {
  const program = await findProgram("bwrap");
  return program && !(await execa(program, [...ISOLATION, "/bin/sh", "-c", ":"], { reject: false })).failed
    ? program
    : undefined;
}

/** The words to put before a command to run it in the sandbox. */
export async function sandboxCommand({
  bubblewrap,
  clone,
  cache,
  checkout,
  readable,
  env,
}: Sandbox): Promise<string[]> {
  const home = env.HOME ?? homedir();
  const secret = real([home, passwdHome(), homePath(), ...checkout]);
  const hidden = [...real(PRIVATE), ...secret].filter((path) => path !== "/");
  const tools = [
    ...(env.PATH ?? "").split(":").flatMap(withItsLibraries),
    ...TOOLCHAINS.map((folder) => join(home, folder)),
    ...Object.entries(env).flatMap(([name, value]) => (NAMES_A_PATH.test(name) ? [value] : [])),
  ].filter((tool) =>
    real([tool]).some(
      (path) => !hidden.some((folder) => isWithin(folder, path)) && !isWithin(path, realpathSync(homePath())),
    ),
  );
  const shown = [
    ...real(SYSTEM_NEEDS),
    ...tools,
    ...real(tools),
    ...readable.map((path) => path.replace(/^~/, home)),
  ].filter((path) => hidden.some((folder) => isWithin(path, folder)));
  await Promise.all(CACHES.map((folder) => mkdir(join(cache, folder), { recursive: true })));
  return [
    bubblewrap,
    ...ISOLATION,
    ...outermost(hidden).flatMap((folder) => ["--tmpfs", folder]),
    ...readOnly(shown),
    ...CACHES.flatMap((folder) => ["--bind", join(cache, folder), join(home, folder)]),
    // Such as a browser or a virtual environment under ~/.cache, which abcd's own cache has just covered.
    ...readOnly(shown.filter((path) => CACHES.some((folder) => isWithin(dirname(path), join(home, folder))))),
    ...["--bind", clone, clone, "--chdir", clone, "--setenv", "TMPDIR", "/tmp"],
    // These could name read-only folders. Their defaults are in the cache.
    ...["--unsetenv", "CARGO_HOME", "--unsetenv", "GOPATH", "--"],
  ];
}

function readOnly(paths: readonly string[]): string[] {
  return outermost(paths).flatMap((path) => ["--ro-bind-try", path, path]);
}

function withItsLibraries(folder: string): string[] {
  return basename(folder) === "bin" ? [folder, ...BESIDE_BIN.map((name) => join(dirname(folder), name))] : [folder];
}

function real(paths: readonly string[]): string[] {
  return paths.filter((path) => isAbsolute(path) && existsSync(path)).map((path) => realpathSync(path));
}

function outermost(paths: readonly string[]): string[] {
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

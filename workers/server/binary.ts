import { constants, existsSync } from "node:fs";
import { chmod, copyFile, mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { execa } from "execa";
import { homePath } from "../../adapters/home/home.ts";
import { withLock } from "../../adapters/system/lock.ts";
import { findProgram } from "../../adapters/system/processes.ts";
import { environment } from "../../adapters/system/scope.ts";
import { fetchWeb, webFault } from "../../adapters/system/web.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";

export interface ServerBinary {
  readonly path: string;
  /** The server's version, which is not the command-line tool's. */
  readonly version: string;
}

interface Source {
  readonly name: string;
  /** Gives a `temporal` program's path, working in `scratch`; undefined when this source is not at hand. */
  get(scratch: string, say: (text: string) => void): Promise<string | undefined>;
}

const PINNED_CLI = "1.7.0";
const DOWNLOAD_TIMEOUT_MS = 8 * 60_000;

const SOURCES: readonly Source[] = [
  { name: "PATH", get: () => findProgram("temporal") },
  { name: "conda-forge", get: fromConda },
  { name: "Temporal's download site", get: fromDownload },
];

/**
 * The server's program. abcd keeps its own copy of the first one it finds, because Temporal does not migrate its
 * SQLite file: an upgrade of `temporal` on PATH must never meet an older database.
 */
export async function serverBinary(say: (text: string) => void): Promise<ServerBinary> {
  const chosen = environment().ABCD_TEMPORAL_BIN;
  if (chosen) return identify(resolve(chosen), "ABCD_TEMPORAL_BIN");
  const kept = homePath("bin", "temporal");
  return withLock(kept, async () => (existsSync(kept) ? identify(kept, kept) : obtain(kept, say)));
}

/** The program that `serverBinary` would take, if that needs no download. Writes nothing. */
export async function installedServerBinary(): Promise<ServerBinary | undefined> {
  const chosen = environment().ABCD_TEMPORAL_BIN;
  if (chosen) return identify(resolve(chosen), "ABCD_TEMPORAL_BIN");
  const kept = homePath("bin", "temporal");
  const found = existsSync(kept) ? kept : await findProgram("temporal");
  return found ? identify(found, found) : undefined;
}

async function obtain(kept: string, say: (text: string) => void): Promise<ServerBinary> {
  const scratch = await mkdtemp(`${kept}-`);
  const faults: string[] = [];
  try {
    for (const source of SOURCES) {
      try {
        const found = await source.get(scratch, say);
        if (!found) continue;
        const copy = join(scratch, "copy");
        await copyFile(found, copy, constants.COPYFILE_FICLONE);
        await chmod(copy, 0o755);
        const { version } = await identify(copy, source.name);
        await rename(copy, kept);
        return { path: kept, version };
      } catch (error) {
        faults.push(`${source.name}: ${isRefusal(error) ? error.detail : (error as Error).message}`);
      }
    }
    throw refusal("temporal-missing", { source: "any source" }, faults.join("\n"));
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function identify(path: string, source: string): Promise<ServerBinary> {
  const { stdout, shortMessage } = await execa(path, ["--version"], { reject: false, timeout: 60_000 });
  const version = /\bServer (\d+\.\d+\.\d+)/.exec(stdout ?? "")?.[1];
  if (!version)
    throw refusal("temporal-missing", { source }, shortMessage ?? "It is not Temporal's command-line program.");
  return { path, version };
}

async function fromConda(scratch: string, say: (text: string) => void): Promise<string | undefined> {
  const client = (await Promise.all(["micromamba", "mamba", "conda"].map(findProgram))).find(Boolean);
  if (!client) return undefined;
  say(`Installing Temporal's server (temporalio-cli ${PINNED_CLI}) from conda-forge. This happens once.`);
  const prefix = join(scratch, "conda");
  const channel = ["--override-channels", "-c", "conda-forge"];
  const args = ["create", "-y", "-q", "-p", prefix, ...channel, `temporalio-cli=${PINNED_CLI}`];
  await execa(client, args, { stdin: "ignore", timeout: DOWNLOAD_TIMEOUT_MS });
  return join(prefix, "bin", "temporal");
}

async function fromDownload(scratch: string, say: (text: string) => void): Promise<string> {
  say(`Downloading Temporal's server (CLI ${PINNED_CLI}) from temporal.download. This happens once.`);
  const arch = process.arch === "x64" ? "amd64" : process.arch;
  const url = `https://temporal.download/cli/archive/v${PINNED_CLI}?platform=${process.platform}&arch=${arch}`;
  const response = await fetchWeb(url, { signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS) }).catch((error: Error) => {
    throw new Error(webFault(error).words);
  });
  if (!response.ok) throw new Error(`it answered ${response.status}`);
  const folder = join(scratch, "download");
  await mkdir(folder);
  await execa("tar", ["-xzf", "-", "-C", folder, "temporal"], { input: new Uint8Array(await response.arrayBuffer()) });
  return join(folder, "temporal");
}

import { cp, lstat } from "node:fs/promises";
import { join, relative } from "node:path";
import type { Config, Gate } from "../../domain/config.ts";
import { gateEnvironment } from "../../domain/gate-environment.ts";
import type { CommitId } from "../../domain/ids.ts";
import type { Checkout } from "../git/checkout.ts";
import { checkOutSubmodules } from "../git/clone.ts";
import { git, nulSeparated } from "../git/git.ts";
import { homePath } from "../home/home.ts";
import { removeFolder, writePrivate } from "../system/files.ts";
import type { CommandSetting } from "../system/run-logged.ts";
import { environment } from "../system/scope.ts";
import { readPersonalSettings } from "../working-copy/settings.ts";
import { copyAdmittedFiles } from "./admitted.ts";
import { sandboxCommand } from "./sandbox.ts";

export interface GateStep extends Gate {
  readonly label: string;
}

/** A clone that is ready for gates. */
export interface GateClone extends CommandSetting {
  readonly files: TrackedFiles;
}

export interface GateSetting {
  readonly checkout: Checkout;
  readonly clones: string;
  readonly bubblewrap: string | undefined;
}

const PREPARE_TIMEOUT_MS = 30 * 60_000;

export function gateProcessFile(): string {
  return homePath("gate-process.json");
}

export function stepsOf({ prepare, gates }: Config): GateStep[] {
  const steps = gates.map((gate) => ({ ...gate, label: `The gate "${gate.name}"` }));
  return prepare
    ? [{ name: "prepare", label: "The prepare step", run: prepare, timeout: PREPARE_TIMEOUT_MS }, ...steps]
    : steps;
}

/** The last things done to a clone from outside. Once a gate has run there, abcd never uses its git folder. */
export async function prepareGateClone(
  { checkout, clones, bubblewrap }: GateSetting,
  clone: string,
): Promise<GateClone> {
  const { variables, files, readable } = (await readPersonalSettings(checkout.root)).gates;
  await checkOutSubmodules(clone);
  await copyAdmittedFiles(checkout.root, clone, files);
  const env = gateEnvironment(environment(), variables);
  const sandbox = { clone, cache: join(clones, "cache"), checkout: [checkout.root, checkout.gitFolder], readable, env };
  return {
    clone,
    env,
    wrapper: bubblewrap ? await sandboxCommand({ ...sandbox, bubblewrap }) : [],
    processFile: gateProcessFile(),
    files: await watchTrackedFiles(checkout, clone),
  };
}

export interface Preflight {
  readonly checkout: Checkout;
  /** From origin's default branch, never from the commit under test. */
  readonly config: Config;
  readonly commit: CommitId;
  /** The same history without the work, on which a failed gate is tried too. */
  readonly base: CommitId;
  readonly clone: string;
  /** The clone is at `commit` already, and nothing has run in it. Otherwise it is made afresh. */
  readonly isCloneFresh: boolean;
  readonly clones: string;
  readonly logs: string;
  /** What to do about a failed gate, as a sentence. */
  readonly next: string;
  readonly say: (text: string) => Promise<void> | void;
}

/** Tells what the gates do to a clone's tracked files. */
interface TrackedFiles {
  /** Every file that differs from the commit. */
  changed(): Promise<string[]>;
  /** Those of them that have been written since this was last asked. */
  newlyChanged(): Promise<string[]>;
  /** The lines that the file has gained and lost, each with its sign. */
  changedLines(path: string): Promise<string[]>;
  close(): Promise<void>;
}

const LARGE_FOLDERS = ["objects", "lfs", "modules", "hooks"];
const DIFF = ["diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-renames", "--ignore-submodules=all"];

/** A gate can write to its clone's git folder, so the files are compared through a copy that is made before any has run. */
async function watchTrackedFiles({ gitFolder }: Checkout, clone: string): Promise<TrackedFiles> {
  const [own, copy] = [join(clone, ".git"), `${clone}-index`];
  await removeFolder(copy);
  const filter = (path: string): boolean => !LARGE_FOLDERS.includes(relative(own, path));
  await cp(own, copy, { recursive: true, preserveTimestamps: true, filter });
  await writePrivate(
    join(copy, "objects/info/alternates"),
    [own, gitFolder].map((folder) => `${folder}/objects\n`).join(""),
  );

  const options = {
    env: { GIT_DIR: copy, GIT_WORK_TREE: clone, GIT_LITERAL_PATHSPECS: "1" },
    config: ["core.fsmonitor=false", "core.ignoreStat=false", "diff.autoRefreshIndex=true"],
  };
  const seen = new Set<string>();
  const files: TrackedFiles = {
    changed: async () => nulSeparated(await git(clone, [...DIFF, "--name-only", "-z"], options)),
    async newlyChanged() {
      const paths: string[] = [];
      for (const path of await files.changed()) {
        const version = `${(await lstat(join(clone, path), { bigint: true }).catch(() => undefined))?.ctimeNs} ${path}`;
        if (!seen.has(version)) paths.push(path);
        seen.add(version);
      }
      return paths;
    },
    async changedLines(path) {
      const patch = await git(clone, [...DIFF, "--text", "--unified=0", "--", path], options);
      return patch
        .slice(Math.max(0, patch.indexOf("\n@@")))
        .split("\n")
        .filter((line) => /^[+-]/.test(line));
    },
    close: () => removeFolder(copy),
  };
  // What differs already is no gate's doing, such as a file that was committed with the wrong line ends.
  await files.newlyChanged();
  return files;
}

import { homedir } from "node:os";
import { join } from "node:path";
import type { Config, Gate } from "../../domain/config.ts";
import { gateEnvironment } from "../../domain/gate-environment.ts";
import type { CommitId } from "../../domain/ids.ts";
import type { PersonalSettings } from "../../domain/personal-settings.ts";
import type { Checks } from "../../domain/receipt.ts";
import type { Checkout } from "../git/checkout.ts";
import { checkOutSubmodules } from "../git/clone.ts";
import { readUnappliedFilters } from "../git/fill.ts";
import { homePath } from "../home/home.ts";
import { removeFolder } from "../system/files.ts";
import type { CommandSetting } from "../system/run-logged.ts";
import { environment } from "../system/scope.ts";
import { readPersonalSettings } from "../working-copy/settings.ts";
import { copyAdmittedFiles } from "./admitted.ts";
import { bubblewrapCommand } from "./bubblewrap.ts";
import { makeGateHome } from "./gate-home.ts";
import { runtimeCommand, type Sandbox } from "./sandbox.ts";
import { moveToShortPath, shortName } from "./short-path.ts";
import { type TrackedFiles, watchTrackedFiles } from "./tracked-files.ts";
import { viewFor } from "./view.ts";

export interface GateStep extends Gate {
  readonly label: string;
}

/** A clone that is ready for gates. */
export interface GateClone extends CommandSetting {
  readonly files: TrackedFiles;
  /** The checkout's git filters that failed here, whose files are as git stores them. */
  readonly unappliedFilters: readonly string[];
  close(): Promise<void>;
}

export interface GateSetting {
  readonly checkout: Checkout;
  readonly clones: string;
  readonly sandbox: Sandbox | undefined;
  /** In place of what the person's settings admit. */
  readonly admitted?: PersonalSettings["gates"];
}

const PREPARE_TIMEOUT_MS = 30 * 60_000;

export function gateProcessFile(): string {
  return homePath("gate-process.json");
}

export function stepsOf({ prepare, gates }: Checks): GateStep[] {
  const steps = gates.map((gate) => ({ ...gate, label: `The gate "${gate.name}"` }));
  return prepare
    ? [{ name: "prepare", label: "The prepare step", run: prepare, timeout: PREPARE_TIMEOUT_MS }, ...steps]
    : steps;
}

/** The last things done to a clone from outside. Once a gate has run there, abcd never uses its git folder. */
export async function prepareGateClone(
  setting: GateSetting,
  clone: string,
  slot: "work" | "base" = "work",
): Promise<GateClone> {
  const { checkout, sandbox } = setting;
  const admitted = setting.admitted ?? (await readPersonalSettings(checkout.root)).gates;
  const unappliedFilters = await readUnappliedFilters(clone);
  await checkOutSubmodules(checkout, clone);
  await copyAdmittedFiles(checkout.root, clone, admitted.files, unappliedFilters);

  const moved =
    sandbox?.kind === "bubblewrap" ? undefined : await moveToShortPath(clone, shortName(checkout.root), slot);
  const folder = moved?.folder ?? clone;
  const gateHome = `${folder}-home`;
  const close = async (files?: TrackedFiles): Promise<void> => {
    await Promise.all([files?.close(), removeFolder(gateHome)]);
    await moved?.moveBack();
  };
  try {
    if (sandbox) await makeGateHome(gateHome, environment().HOME ?? homedir(), checkout.root);
    const files = await watchTrackedFiles(checkout, folder, unappliedFilters);
    return {
      ...(await commandSetting({ ...setting, admitted }, folder)),
      files,
      unappliedFilters,
      close: () => close(files),
    };
  } catch (error) {
    await close();
    throw error;
  }
}

/** How a command runs in a clone that has been prepared. */
export async function commandSetting(
  { checkout, clones, sandbox, admitted }: Required<GateSetting>,
  clone: string,
): Promise<CommandSetting> {
  const env = gateEnvironment(environment(), admitted.variables);
  const plain = { clone, env, wrapper: [], processFile: gateProcessFile() };
  if (!sandbox) return plain;
  const places = { clone, home: env.HOME ?? homedir(), gateHome: `${clone}-home`, cache: join(clones, "cache") };
  const view = await viewFor(places, [checkout.root, checkout.gitFolder], admitted.readable, env);
  const wrapper =
    sandbox.kind === "bubblewrap"
      ? bubblewrapCommand(sandbox.program, view, shortName(checkout.root))
      : await runtimeCommand(view, sandbox.hosts);
  return { ...plain, wrapper };
}

export interface Preflight {
  readonly checkout: Checkout;
  /** From origin's default branch, never from the commit under test. */
  readonly config: Config;
  /** But for a rehearsal of other gates, which changes no receipt. */
  readonly isRehearsal?: true;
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
  /** A gate that fails, and passes on the base, is run once more. */
  readonly runsAgain?: true;
  /** For a caller that looks for a failure's cause itself. The failed gate is then not tried on the base. */
  readonly whenFailed?: () => Promise<"run-again" | "give-up">;
}

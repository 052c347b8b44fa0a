import { join } from "node:path";
import type { Config, Gate } from "../../domain/config.ts";
import { gateEnvironment } from "../../domain/gate-environment.ts";
import type { CommitId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import type { Checkout } from "../git/checkout.ts";
import { checkOutSubmodules } from "../git/clone.ts";
import { homePath } from "../home/home.ts";
import type { CommandSetting } from "../system/run-logged.ts";
import { environment } from "../system/scope.ts";
import { readPersonalSettings } from "../working-copy/settings.ts";
import { copyAdmittedFiles } from "./admitted.ts";
import { sandboxCommand, workingBubblewrap } from "./sandbox.ts";
import { type TrackedFiles, watchTrackedFiles } from "./tracked-files.ts";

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

/** bubblewrap's path, where the gates run under it. */
export async function sandboxFor({ sandbox }: Config): Promise<string | undefined> {
  const bubblewrap = sandbox === "off" ? undefined : await workingBubblewrap();
  if (!bubblewrap && sandbox === "required") throw refusal("sandbox-unavailable", {});
  return bubblewrap;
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
  /** For a caller that looks for a failure's cause itself. The failed gate is then not tried on the base. */
  readonly whenFailed?: () => Promise<"run-again" | "give-up">;
}

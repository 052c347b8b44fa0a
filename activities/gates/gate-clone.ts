import { join } from "node:path";
import type { Config, Gate } from "../../domain/config.ts";
import { gateEnvironment } from "../../domain/gate-environment.ts";
import type { Checkout } from "../git/checkout.ts";
import { checkOutSubmodules } from "../git/clone.ts";
import { homePath } from "../home/home.ts";
import { readPersonalSettings } from "../project/personal.ts";
import { environment } from "../system/scope.ts";
import { copyAdmittedFiles } from "./admitted-files.ts";
import type { GatePlace } from "./run-gate.ts";
import { sandboxCommand } from "./sandbox.ts";
import { type TrackedFiles, watchTrackedFiles } from "./tracked-files.ts";

export interface Step extends Gate {
  readonly label: string;
}

/** A clone that is ready for gates. */
export interface GateClone extends GatePlace {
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

export function stepsOf({ prepare, gates }: Config): Step[] {
  const steps = gates.map((gate) => ({ ...gate, label: `The gate "${gate.name}"` }));
  return prepare
    ? [{ name: "prepare", label: "The prepare step", run: prepare, timeout: PREPARE_TIMEOUT_MS }, ...steps]
    : steps;
}

/** The last things done to a clone from outside. Once a gate has run there, abcd never uses its git folder. */
export async function furnish({ checkout, clones, bubblewrap }: GateSetting, clone: string): Promise<GateClone> {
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

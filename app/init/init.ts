import { namedKind } from "../../adapters/forges/registry.ts";
import { findSandbox } from "../../adapters/gates/sandbox.ts";
import { openCheckout, openOwnCheckout } from "../../adapters/git/checkout.ts";
import { readDefaultBranch } from "../../adapters/git/fetch.ts";
import { hasPushHook, installPushHook, uninstallPushHook } from "../../adapters/git/install-hook.ts";
import { commitTree, workingTree } from "../../adapters/git/tree.ts";
import { type Project, readProject } from "../../adapters/project/project.ts";
import { editsFileSince, readEdits } from "../../adapters/working-copy/init-edits.ts";
import type { WrittenFile } from "../../adapters/working-copy/project-files.ts";
import type { Config } from "../../domain/config.ts";
import type { FailedCheck } from "../../domain/gate-failure.ts";
import type { NamedGate } from "../../domain/gate-names.ts";
import { CONFIG_PATH } from "../../domain/paths.ts";
import { ifRefused, misuse } from "../../domain/refusal.ts";
import { packageManifest } from "../../domain/scaffold/root-files.ts";
import { currentRoot } from "../checkout.ts";
import { confirm, ui } from "../ui.ts";
import { createConfig, extendConfig } from "./configuration.ts";
import { askForConnector, askToAdopt, type ConnectorOptions } from "./connector.ts";
import { describeFailures, type GateOptions, planGates, settleGates } from "./gates.ts";
import { readRootFiles } from "./ignore-lists.ts";
import { commitCommands, type HookState, nextCommands } from "./next-steps.ts";
import { tryWithOwnFiles } from "./own-files.ts";
import { existingDrainRule, undoScaffold, writeDrainRule, writeScaffold } from "./scaffold.ts";

export interface InitOptions extends ConnectorOptions, GateOptions {
  readonly collect?: Config["collect"];
  readonly drainRule?: true;
}

interface InitResult {
  readonly project: Project;
  readonly files: readonly WrittenFile[];
  /** What was decided for the person. */
  readonly notes: readonly string[];
  /** What they must still do for the connector. */
  readonly advice: readonly string[];
  /** The guesses that did not pass, and the person's own commands that did not. */
  readonly leftOut: readonly FailedCheck[];
  readonly failing: readonly FailedCheck[];
}

const DRAIN_QUESTION = "Add a drain rule, so that `abcd drain` may take minor issues that state their remedy?";

/** The public shape of `init`. */
export interface InitReport extends Omit<InitResult, "project"> {
  readonly prepare: string | null;
  readonly gates: readonly NamedGate[];
  readonly connectors: readonly string[];
  /** The commands to run next. */
  readonly next: readonly string[];
}

export async function init(options: InitOptions & { hooks?: true }): Promise<InitReport> {
  const root = await currentRoot();
  const { project, files, notes, advice, leftOut, failing } = await initRepository(root, {
    ...options,
    check: options.check === false ? false : undefined,
  });
  const hook = await setUpPushHook(root, options.hooks === true);
  const { prepare = null, gates } = project.config;
  return {
    files,
    prepare,
    gates: gates.map(({ name, run }) => ({ name, run })),
    connectors: project.connectors.map(({ name }) => name),
    leftOut,
    failing,
    notes: [
      ...describeFailures({ leftOut, failing }, project.config),
      ...mending(leftOut, failing),
      ...notes,
      ...HOOK_NOTES[hook],
    ],
    advice,
    next: await nextCommands(root, project, files, hook),
  };
}

function mending(leftOut: readonly FailedCheck[], failing: readonly FailedCheck[]): string[] {
  const again =
    'Once a check that was left out can pass, `abcd init --detect` adds it. `abcd init --gate "<name>=<command>"` adds or replaces one as it is.';
  const replace =
    '`abcd init --gate "<name>=<command>"` replaces a gate, and `abcd preflight --edited` runs them again.';
  return leftOut.length > 0 ? [again] : failing.length > 0 ? [replace] : [];
}

export async function undoInit(): Promise<Pick<InitReport, "files" | "notes" | "next">> {
  const root = await currentRoot();
  const files = await undoScaffold(root);
  const notes = (await hasPushHook(root)) ? ["The push hook is off again."] : [];
  await uninstallPushHook(root);
  const changed = files.filter(({ change }) => change !== "kept");
  return { files, notes, next: await commitCommands(root, changed, "chore: remove abcd") };
}

/** Every question is asked, and every input checked, before the first file is written. */
export async function initRepository(root: string, options: InitOptions): Promise<InitResult> {
  const commands = options.gate ?? [];
  if (commands.some((command) => command.trim() === "") || options.agent?.trim() === "")
    throw misuse("init", "A command given to --gate or --agent is blank.");
  const existing = await readProject(workingTree(root)).catch(ifRefused("not-initialised"));
  // The ignore lists need it, so a broken one must refuse now.
  packageManifest(await readRootFiles(root));
  const earlierEdits = await readEdits(root);
  // Sessions and other people have no ABCD_FORGE.
  const forge = existing?.config.forge ? undefined : (await namedKind(await openOwnCheckout(root)))?.name;
  const plan = await planGates(root, existing?.config, options);
  const { connector, notes, advice, warning } = await askForConnector(root, existing, options);
  if (warning) ui.note(`Warning: ${warning}`);
  const attribution = await askToAdopt(connector?.kind, existing, options);
  const collect = options.collect ?? (existing ? undefined : await chooseCollect(options));
  const rule = await existingDrainRule(root);
  const wantsRule = !rule && (options.drainRule ?? (!options.yes && (await confirm(DRAIN_QUESTION))));

  const { prepare, gates, passed, leftOut, failing: red, notes: gateNotes } = await settleGates(root, plan);

  const config = await (existing ? extendConfig : createConfig)(root, {
    prepare,
    gates,
    connector,
    collect,
    attribution,
    forge,
  });
  const project = await readProject(workingTree(root));
  const files = [config, ...(await writeScaffold(root, project))];
  if (rule || wantsRule) files.push(rule ?? (await writeDrainRule(root)));
  files.push(...(await editsFileSince(root, earlierEdits)));
  const failing = [...red, ...(await tryWithOwnFiles(root, project.config, passed, files))];
  const skipped =
    rule || wantsRule ? [] : ["No drain rule was written. `abcd init --drain-rule` adds the strict baseline."];
  return { project, files, notes: [...gateNotes, ...notes, ...skipped], advice, leftOut, failing };
}

async function chooseCollect({ yes }: InitOptions): Promise<Config["collect"]> {
  if (await findSandbox({ sandbox: "auto" })) return "auto";
  ui.note("There is no sandbox here (bubblewrap), so the gates would run an agent's code with your own rights.");
  if (yes || (await confirm("Run them by themselves as soon as work is handed back?"))) return "auto";
  ui.note("Work will wait for `abcd collect`. To change that, install bubblewrap and run `abcd init --collect auto`.");
  return "manual";
}

const HOOK_NOTES: Readonly<Record<HookState, readonly string[]>> = {
  on: ["The push hook is on in this checkout."],
  off: [],
  waiting: [
    "The push hook is not on yet: it would refuse the push of this set-up. Once that is on origin's default branch, run `abcd init --hooks` again.",
  ],
};

/** Turns the hook on if it is wanted, but not before origin has the gates from which a receipt comes. */
async function setUpPushHook(root: string, isWanted: boolean): Promise<HookState> {
  const isOn = await hasPushHook(root);
  if (!isWanted) return isOn ? "on" : "off";
  if (!isOn && !(await isSetUpPublished(root))) return "waiting";
  await installPushHook(root);
  return "on";
}

async function isSetUpPublished(root: string): Promise<boolean> {
  const origin = await openCheckout(root).then(readDefaultBranch).catch(ifRefused("no-origin", "push-origin-unknown"));
  return origin !== undefined && (await commitTree(root, origin.base).list(CONFIG_PATH)).length > 0;
}

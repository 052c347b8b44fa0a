import { workingBubblewrap } from "../../activities/gates/sandbox.ts";
import { workingTree } from "../../activities/git/tree.ts";
import { type Project, readProject } from "../../activities/project/project.ts";
import { createConfig, extendConfig } from "../../activities/scaffold/configuration.ts";
import { existingDrainRule, writeDrainRule } from "../../activities/scaffold/drain-rule.ts";
import { editsFileSince, readEdits } from "../../activities/scaffold/edits.ts";
import { readRootFiles } from "../../activities/scaffold/root-files.ts";
import { writeScaffold } from "../../activities/scaffold/scaffold.ts";
import type { Written } from "../../activities/scaffold/write.ts";
import type { Config } from "../../domain/config.ts";
import { detectGates } from "../../domain/gate-detection.ts";
import { gatesFor } from "../../domain/gate-names.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import { packageManifest } from "../../domain/scaffold/root-files.ts";
import { note } from "../output.ts";
import { confirm } from "../prompt.ts";
import { type ConnectorOptions, chooseConnector } from "./connector.ts";

export interface InitOptions extends ConnectorOptions {
  readonly gate?: readonly string[];
  readonly collect?: Config["collect"];
  readonly drainRule?: true;
}

export interface SetUp {
  readonly project: Project;
  readonly files: readonly Written[];
  /** What was decided for the person. */
  readonly notes: readonly string[];
  /** What they must still do for the connector. */
  readonly advice: readonly string[];
}

const DRAIN_QUESTION = "Add a drain rule, so that `abcd drain` may take minor issues that state their remedy?";

/** Every question is asked, and every input checked, before the first file is written. */
export async function setUp(root: string, options: InitOptions): Promise<SetUp> {
  const commands = options.gate ?? [];
  if (commands.some((command) => command.trim() === "") || options.agent?.trim() === "")
    throw refusal("usage", { verb: "init", problem: "A command given to --gate or --agent is blank." });
  const existing = await projectIfAny(root);
  const rootFiles = await readRootFiles(root);
  // The ignore lists need it, so a broken one must refuse now.
  packageManifest(rootFiles);
  const earlierEdits = await readEdits(root);
  const detected = existing ? undefined : detectGates(rootFiles);
  const gates = detected && commands.length === 0 ? detected.gates : gatesFor(commands, existing?.config.gates);
  const { connector, notes, advice, warning } = await chooseConnector(root, existing, options);
  if (warning) note(`Warning: ${warning}`);
  const collect = options.collect ?? (existing ? undefined : await chooseCollect(options));
  const rule = await existingDrainRule(root);
  const wantsRule = !rule && (options.drainRule ?? (!options.yes && (await confirm(DRAIN_QUESTION))));

  const config = await (existing ? extendConfig : createConfig)(root, {
    prepare: detected?.prepare,
    gates,
    connector,
    collect,
  });
  const project = await readProject(workingTree(root));
  const files = [config, ...(await writeScaffold(root, project))];
  if (rule || wantsRule) files.push(rule ?? (await writeDrainRule(root)));
  files.push(...(await editsFileSince(root, earlierEdits)));
  const skipped =
    rule || wantsRule ? [] : ["No drain rule was written. `abcd init --drain-rule` adds the strict baseline."];
  return { project, files, notes: [...notes, ...skipped], advice };
}

async function projectIfAny(root: string): Promise<Project | undefined> {
  return readProject(workingTree(root)).catch((error: unknown) => {
    if (isRefusal(error, "not-initialised")) return undefined;
    throw error;
  });
}

async function chooseCollect({ yes }: InitOptions): Promise<Config["collect"]> {
  if (await workingBubblewrap()) return "auto";
  note("There is no sandbox here (bubblewrap), so the gates would run an agent's code with your own rights.");
  if (yes || (await confirm("Run them by themselves as soon as work is handed back?"))) return "auto";
  note("Work will wait for `abcd collect`. To change that, run `abcd init --collect auto`.");
  return "manual";
}

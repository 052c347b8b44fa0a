import { repositoryRoot } from "../../activities/git/checkout.ts";
import { hasPushHook, uninstallPushHook } from "../../activities/push-hook/install.ts";
import { undoScaffold } from "../../activities/scaffold/scaffold.ts";
import type { Outcome } from "../output.ts";
import { commitCommands, nextCommands } from "./next-steps.ts";
import { HOOK_NOTES, settlePushHook } from "./push-hook.ts";
import { type InitOptions, setUp } from "./set-up.ts";
import { describeFiles, describeProject, describeSteps } from "./view.ts";

export async function run(options: InitOptions & { undo?: true; hooks?: true }): Promise<Outcome> {
  const root = await repositoryRoot(process.cwd());
  if (options.undo) return undo(root);
  const { project, files, notes: decided, advice } = await setUp(root, options);
  const hook = await settlePushHook(root, options.hooks === true);
  const notes = [...decided, ...HOOK_NOTES[hook]];
  const next = await nextCommands(root, project, files, hook);
  const { prepare = null, gates } = project.config;
  return {
    json: {
      files,
      prepare,
      gates: gates.map(({ name, run }) => ({ name, run })),
      connectors: project.connectors.map(({ name }) => name),
      notes,
      advice,
      next,
    },
    text: [describeFiles(files), describeProject(project), notes.join("\n"), describeSteps(files, advice, next)]
      .filter(Boolean)
      .join("\n\n"),
  };
}

export async function undo(root: string): Promise<Outcome> {
  const files = await undoScaffold(root);
  const notes = (await hasPushHook(root)) ? ["The push hook is off again."] : [];
  await uninstallPushHook(root);
  const changed = files.filter(({ change }) => change !== "kept");
  const next = await commitCommands(root, changed, "chore: remove abcd");
  const list = [describeFiles(files), ...notes].join("\n").trim() || "Nothing that `abcd init` wrote is here.";
  return { json: { files, notes, next }, text: `${list}\n\n${describeSteps(files, [], next)}` };
}

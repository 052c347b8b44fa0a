import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { workingBubblewrap } from "../../activities/gates/sandbox.ts";
import { repositoryRoot } from "../../activities/git/checkout.ts";
import { workingTree } from "../../activities/git/tree.ts";
import { local } from "../../activities/hosts/local/local.ts";
import { readProject } from "../../activities/project/project.ts";
import { writeScaffold } from "../../activities/scaffold/scaffold.ts";
import { jsonText, type Written, writeProjectFile } from "../../activities/scaffold/write.ts";
import { CONFIG_PATH, CONFIG_SCHEMA_PATH } from "../../domain/paths.ts";
import { note, type Outcome } from "../output.ts";
import { confirm } from "../prompt.ts";

interface Options {
  readonly yes?: true;
  readonly gate?: readonly string[];
  readonly agent?: string;
  readonly collect?: "auto" | "manual";
}

export async function run(options: Options): Promise<Outcome> {
  const root = await repositoryRoot(process.cwd());
  const config: Written = existsSync(join(root, CONFIG_PATH))
    ? { path: CONFIG_PATH, change: "kept" }
    : await writeProjectFile(root, CONFIG_PATH, jsonText(await newConfig(options)));
  const project = await readProject(workingTree(root));
  const files = [config, ...(await writeScaffold(root, project))];
  const lines = files.map(({ path, change }) => `${change.padEnd(8)} ${path}`);
  return {
    json: { files },
    text: `${lines.join("\n")}\n\nNext: commit and push these, then \`abcd capture "<what is wrong>"\`.`,
  };
}

async function newConfig(options: Options): Promise<object> {
  return {
    $schema: `./${basename(CONFIG_SCHEMA_PATH)}`,
    version: 1,
    gates: (options.gate ?? []).map((command, index) => ({ name: `gate-${index + 1}`, run: command })),
    connectors: options.agent ? { local: { kind: local.kind, ...(await local.offer("", options)).settings } } : {},
    collect: await chooseCollect(options),
  };
}

async function chooseCollect({ collect, yes }: Options): Promise<"auto" | "manual"> {
  if (collect || (await workingBubblewrap())) return collect ?? "auto";
  note("There is no sandbox here (bubblewrap), so the gates would run an agent's code with your own rights.");
  if (yes || (await confirm("Run them by themselves as soon as work is handed back?"))) return "auto";
  note(
    'Work will wait for `abcd collect`. To change that, set "collect": "auto", which `init --collect auto` also writes.',
  );
  return "manual";
}

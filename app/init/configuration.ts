import { basename } from "node:path";
import { workingTree } from "../../adapters/git/tree.ts";
import { type Project, readProject } from "../../adapters/project/project.ts";
import { createUserFile, editableText, editUserFile } from "../../adapters/working-copy/init-edits.ts";
import { jsonText, type WrittenFile } from "../../adapters/working-copy/project-files.ts";
import type { Config } from "../../domain/config.ts";
import type { NamedGate } from "../../domain/gate-names.ts";
import { CONFIG_PATH, CONFIG_SCHEMA_PATH } from "../../domain/paths.ts";
import { refusal } from "../../domain/refusal.ts";
import { withJsonItems, withJsonValue } from "../../domain/scaffold/json-edit.ts";

/** What a new configuration holds, or what is added to one that is there. */
interface Declarations {
  readonly prepare?: string;
  readonly gates: readonly NamedGate[];
  /** It is named for its kind. */
  readonly connector?: { readonly kind: string };
  readonly collect?: Config["collect"];
  readonly attribution?: Config["attribution"];
  readonly forge?: Config["forge"];
}

export async function createConfig(
  root: string,
  { prepare, gates, connector, collect, attribution, forge }: Declarations,
): Promise<WrittenFile> {
  const connectors = connector ? { [connector.kind]: connector } : {};
  const $schema = `./${basename(CONFIG_SCHEMA_PATH)}`;
  const text = jsonText({ $schema, version: 1, forge, prepare, gates, connectors, collect, attribution });
  await projectWith(root, text);
  return createUserFile(root, CONFIG_PATH, text);
}

export async function extendConfig(
  root: string,
  { prepare, gates, connector, collect, attribution, forge }: Declarations,
): Promise<WrittenFile> {
  if (gates.length === 0 && !prepare && !connector && !collect && !attribution && !forge)
    return { path: CONFIG_PATH, change: "kept" };
  const before = await editableText(root, CONFIG_PATH);
  const names = (await readProject(workingTree(root))).config.gates.map(({ name }) => name);
  let after =
    before &&
    withJsonItems(
      before,
      ["gates"],
      gates.filter(({ name }) => !names.includes(name)),
    );
  for (const { name, run } of gates)
    if (after && names.includes(name)) after = withJsonValue(after, ["gates", names.indexOf(name), "run"], run);
  if (after && prepare) after = withJsonValue(after, ["prepare"], prepare);
  if (after && connector) after = withJsonValue(after, ["connectors", connector.kind], connector);
  if (after && collect) after = withJsonValue(after, ["collect"], collect);
  if (after && attribution) after = withJsonValue(after, ["attribution"], attribution);
  if (after && forge) after = withJsonValue(after, ["forge"], forge);
  if (!before || !after) throw refusal("config-not-editable", { file: CONFIG_PATH });
  await projectWith(root, after);
  return editUserFile(root, CONFIG_PATH, before, after);
}

/** Validates a configuration against the rest of the working tree, before it is written. */
async function projectWith(root: string, text: string): Promise<Project> {
  const tree = workingTree(root);
  return readProject({
    list: async (...paths) => [
      { path: CONFIG_PATH, kind: "file" },
      ...(await tree.list(...paths.filter((path) => path !== CONFIG_PATH))),
    ],
    read: async (files, maxBytes) => (files[0]?.path === CONFIG_PATH ? [text] : tree.read(files, maxBytes)),
  });
}

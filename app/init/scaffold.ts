import { randomInt } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import * as z from "zod";
import type { ForgeKind } from "../../adapters/forges/forge.ts";
import { forgeKindOf, forgeKinds } from "../../adapters/forges/registry.ts";
import { localPath, openOwnCheckout, writableLocalPath } from "../../adapters/git/checkout.ts";
import { workingTree } from "../../adapters/git/tree.ts";
import { agentProgram } from "../../adapters/hosts/agent-registry.ts";
import { hosts } from "../../adapters/hosts/registry.ts";
import type { Project } from "../../adapters/project/project.ts";
import { builtFile } from "../../adapters/system/files.ts";
import { readDrainRule } from "../../adapters/trackers/ledger/backlog.ts";
import { createUserFile, readEdits, undoEdits } from "../../adapters/working-copy/init-edits.ts";
import {
  type InitPart,
  jsonText,
  removeProjectFile,
  type WrittenFile,
  writeProjectFile,
} from "../../adapters/working-copy/project-files.ts";
import { ConfigFields, ConnectorName, WipPrefix } from "../../domain/config.ts";
import { baselineRecord, DECISIONS_FOLDER } from "../../domain/drain/rule.ts";
import { BUNDLE_PATH, CONFIG_SCHEMA_PATH } from "../../domain/paths.ts";
import { isRefusal } from "../../domain/refusal.ts";
import { writeIgnoreLists } from "./ignore-lists.ts";

const ownFiles: InitPart = {
  write: async (root) => [
    await writeProjectFile(root, CONFIG_SCHEMA_PATH, jsonText(configJsonSchema())),
    await writeProjectFile(root, BUNDLE_PATH, await readFile(builtFile("cloud/abcd.mjs"), "utf8")),
  ],
  undo: async (root) => [
    ...(await removeProjectFile(root, CONFIG_SCHEMA_PATH)),
    ...(await removeProjectFile(root, BUNDLE_PATH)),
  ],
};

function initParts(forges: readonly ForgeKind[]): InitPart[] {
  return [
    ownFiles,
    ...forges.flatMap((kind) => kind.initParts),
    agentProgram.settings,
    ...hosts.flatMap((host) => host.initParts ?? []),
  ];
}

/** The files that every `init` brings up to date. */
export async function writeScaffold(root: string, project: Project): Promise<WrittenFile[]> {
  const written: WrittenFile[] = [];
  const forge = await forgeKindOf(await openOwnCheckout(root));
  for (const part of initParts([forge])) written.push(...(await part.write(root, project.config)));
  return [...written, ...(await writeIgnoreLists(root, written))];
}

export async function undoScaffold(root: string): Promise<WrittenFile[]> {
  const edits = await readEdits(root);
  // The personal folder stays, and must ignore itself before its line leaves .gitignore.
  if (existsSync(localPath(root))) await writableLocalPath(root);
  const written: WrittenFile[] = [];
  for (const part of initParts(await forgeKinds())) written.push(...(await part.undo(root)));
  return [...written, ...(await undoEdits(root, edits))];
}

/** The configuration's JSON Schema, with each built-in connector's own keys. */
function configJsonSchema(): z.core.JSONSchema.JSONSchema {
  const kinds = hosts.map(({ kind, settings }) =>
    z.strictObject({ kind: z.literal(kind), wipPrefix: WipPrefix.optional(), ...settings.shape }),
  );
  const connectors = z
    .record(ConnectorName, z.union(kinds))
    .optional()
    .describe(ConfigFields.shape.connectors.description ?? "");
  return z.toJSONSchema(ConfigFields.extend({ connectors }), { io: "input" });
}

/** The rule that is there, sound or not. Beside a faulty one, a baseline would be a second. */
export async function existingDrainRule(root: string): Promise<WrittenFile | undefined> {
  try {
    return { path: (await readDrainRule(workingTree(root))).path, change: "kept" };
  } catch (error) {
    if (isRefusal(error, "no-drain-rule")) return undefined;
    if (!isRefusal(error, "drain-rule-invalid")) throw error;
    return { path: DECISIONS_FOLDER, change: "kept", advice: `${error.reason.message} ${error.reason.fix}` };
  }
}

export async function writeDrainRule(root: string): Promise<WrittenFile> {
  const { path, text } = baselineRecord(new Date(), randomInt(10_000));
  return createUserFile(root, path, text);
}

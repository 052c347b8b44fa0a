import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { BUNDLE_PATH, CONFIG_SCHEMA_PATH } from "../../domain/paths.ts";
import { localPath, writableLocalPath } from "../git/checkout.ts";
import { agentProgram } from "../hosts/agent-registry.ts";
import { hosts } from "../hosts/registry.ts";
import type { Project } from "../project/project.ts";
import { builtFile } from "../system/installation.ts";
import { wipGuardPiece } from "../wip-guard/piece.ts";
import { configJsonSchema } from "./config-schema.ts";
import { readEdits, undoEdits } from "./edits.ts";
import { writeIgnoreLists } from "./ignore-lists.ts";
import type { Piece } from "./piece.ts";
import { jsonText, removeProjectFile, type Written, writeProjectFile } from "./write.ts";

const ownFiles: Piece = {
  write: async (root) => [
    await writeProjectFile(root, CONFIG_SCHEMA_PATH, jsonText(configJsonSchema())),
    await writeProjectFile(root, BUNDLE_PATH, await readFile(builtFile("cloud/abcd.mjs"), "utf8")),
  ],
  undo: async (root) => [
    ...(await removeProjectFile(root, CONFIG_SCHEMA_PATH)),
    ...(await removeProjectFile(root, BUNDLE_PATH)),
  ],
};

const PIECES: readonly Piece[] = [
  ownFiles,
  wipGuardPiece,
  agentProgram.settings,
  ...hosts.flatMap(({ pieces = [] }) => pieces),
];

/** The files that every `init` brings up to date. */
export async function writeScaffold(root: string, project: Project): Promise<Written[]> {
  const written: Written[] = [];
  for (const piece of PIECES) written.push(...(await piece.write(root, project)));
  return [...written, ...(await writeIgnoreLists(root, written))];
}

export async function undoScaffold(root: string): Promise<Written[]> {
  const edits = await readEdits(root);
  // The personal folder stays, and must ignore itself before its line leaves .gitignore.
  if (existsSync(localPath(root))) await writableLocalPath(root);
  const written: Written[] = [];
  for (const piece of PIECES) written.push(...(await piece.undo(root)));
  return [...written, ...(await undoEdits(root, edits))];
}

import { readFile } from "node:fs/promises";
import { BUNDLE_PATH, CONFIG_SCHEMA_PATH, LOCAL_FOLDER } from "../../domain/paths.ts";
import { hosts } from "../hosts/registry.ts";
import type { Project } from "../project/project.ts";
import { builtFile } from "../system/installation.ts";
import { wipGuardPiece } from "../wip-guard/piece.ts";
import { configJsonSchema } from "./config-schema.ts";
import type { Piece } from "./piece.ts";
import { addLines, jsonText, removeProjectFile, type Written, writeProjectFile } from "./write.ts";

const ownFiles: Piece = {
  write: async (root) => [
    await writeProjectFile(root, CONFIG_SCHEMA_PATH, jsonText(configJsonSchema())),
    await writeProjectFile(root, BUNDLE_PATH, await readFile(builtFile("cloud/abcd.mjs"), "utf8")),
    await addLines(root, ".gitignore", [`${LOCAL_FOLDER}/`]),
  ],
  undo: async (root) => [
    ...(await removeProjectFile(root, CONFIG_SCHEMA_PATH)),
    ...(await removeProjectFile(root, BUNDLE_PATH)),
  ],
};

const PIECES: readonly Piece[] = [ownFiles, wipGuardPiece, ...hosts.flatMap(({ pieces = [] }) => pieces)];

/** The files that every `init` brings up to date. */
export async function writeScaffold(root: string, project: Project): Promise<Written[]> {
  const written: Written[] = [];
  for (const piece of PIECES) written.push(...(await piece.write(root, project)));
  return written;
}

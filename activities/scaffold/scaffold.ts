import { readFile } from "node:fs/promises";
import { BUNDLE_PATH, CONFIG_SCHEMA_PATH, LOCAL_FOLDER } from "../../domain/paths.ts";
import { builtFile } from "../system/installation.ts";
import { configJsonSchema } from "./config-schema.ts";
import { addLines, type Written, writeProjectFile } from "./write.ts";

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** The files that are abcd's own, which every `init` brings up to date. */
export async function writeScaffold(root: string): Promise<Written[]> {
  return [
    await writeProjectFile(root, CONFIG_SCHEMA_PATH, jsonText(configJsonSchema())),
    await writeProjectFile(root, BUNDLE_PATH, await readFile(builtFile("cloud/abcd.mjs"), "utf8")),
    await addLines(root, ".gitignore", [`${LOCAL_FOLDER}/`]),
  ];
}

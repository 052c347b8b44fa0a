import { join } from "node:path";
import { removeProjectFile, type Written, writeProjectFile } from "../../../scaffold/write.ts";
import { readText } from "../../../system/files.ts";
import { SETTINGS_PATH, withOurSettings, withoutOurSettings } from "./settings-text.ts";

export async function writeSettings(root: string): Promise<Written[]> {
  const text = await readText(join(root, SETTINGS_PATH));
  return [await writeProjectFile(root, SETTINGS_PATH, withOurSettings(text ?? ""))];
}

export async function undoSettings(root: string): Promise<Written[]> {
  const text = await readText(join(root, SETTINGS_PATH));
  if (text === undefined) return [];
  const rest = withoutOurSettings(text);
  if (rest === text) return [];
  return /^\s*\{\s*\}\s*$/.test(rest)
    ? removeProjectFile(root, SETTINGS_PATH)
    : [await writeProjectFile(root, SETTINGS_PATH, rest)];
}

import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import { gitConfigFor, TOOL_SETTINGS_FILES, withoutLogins } from "../../domain/tool-settings.ts";
import { readIdentity } from "../git/own-commits.ts";
import { readSettings } from "../git/settings.ts";
import { readText, removeFolder, writePrivate } from "../system/files.ts";

/** Makes the folder that a sandbox has for a home. It lasts from `prepare` to the last gate. */
export async function makeGateHome(folder: string, home: string, root: string): Promise<void> {
  await removeFolder(folder);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  const [settings, author] = await Promise.all([readSettings(root), readIdentity(root, "author")]);
  const identity = author ? [`user.name=${author.name}`, `user.email=${author.email}`] : [];
  await writePrivate(join(folder, ".gitconfig"), gitConfigFor([...settings, ...identity]));
  // pnpm would otherwise keep its store inside the clone, where linters find it.
  await writePrivate(join(folder, ".config/pnpm/rc"), "store-dir=~/.cache/pnpm-store\n");
  for (const path of TOOL_SETTINGS_FILES) {
    const text = await readText(join(home, path)).catch(() => undefined);
    const copy = text && withoutLogins(path, text);
    if (copy) await writePrivate(join(folder, path), copy);
  }
}

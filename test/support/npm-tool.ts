import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { toolsFolder } from "./tools.ts";

/** Installs packages into a folder of their own, once. Gives its node_modules. */
export async function npmTool(name, ...specs) {
  const prefix = join(toolsFolder, name);
  if (existsSync(prefix)) return join(prefix, "node_modules");
  // Moved into place whole, since a run may be cut short, and two test files may install at once.
  mkdirSync(toolsFolder, { recursive: true });
  const draft = mkdtempSync(`${prefix}-`);
  try {
    await execa("npm", ["install", "--ignore-scripts", "--no-audit", "--prefix", draft, ...specs]);
    if (!existsSync(prefix)) renameSync(draft, prefix);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return join(prefix, "node_modules");
}

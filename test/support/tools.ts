import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { execa } from "execa";
import which from "which";

export const projectRoot = fileURLToPath(new URL("../..", import.meta.url));

/** Programs that the tests install for themselves. Git-ignored. */
export const toolsFolder = join(projectRoot, ".tools");

/** A program from conda-forge, pinned, where there is a conda client; otherwise the one on PATH, if any. */
export async function condaTool(program, spec) {
  const prefix = join(toolsFolder, spec.replace("=", "-"));
  const installed = join(prefix, "bin", program);
  if (existsSync(installed)) return installed;
  const client = ["micromamba", "mamba", "conda"].find((name) => which.sync(name, { nothrow: true }));
  if (!client) return which.sync(program, { nothrow: true }) ?? undefined;
  await execa(client, ["create", "-y", "-q", "-p", prefix, "--override-channels", "-c", "conda-forge", spec]);
  return installed;
}

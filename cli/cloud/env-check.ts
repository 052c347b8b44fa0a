import { repositoryRoot } from "../../activities/git/checkout.ts";
import { dropRootToRead } from "../../activities/machine/drop-root.ts";
import { checkEnvironment } from "../../activities/machine/env-check.ts";
import { findPlace } from "../../activities/session/place.ts";
import type { Outcome } from "../output.ts";

export async function run(): Promise<Outcome> {
  const root = await repositoryRoot(process.cwd());
  const { project } = await findPlace(root);
  await dropRootToRead(root);
  const missing = await checkEnvironment(project.config);
  return { json: { missing }, text: [...missing, "No gate lacks a declared tool."].join("\n") };
}

import JSON5 from "json5";
import * as z from "zod";
import { refusal } from "../refusal.ts";

/** The names at a repository's root, each with its text. A folder's text is empty. */
export type RootFiles = ReadonlyMap<string, string>;

const Strings = z.record(z.string(), z.string().catch("")).catch({});
const Manifest = z
  .looseObject({
    scripts: Strings,
    dependencies: Strings,
    devDependencies: Strings,
    packageManager: z.string().catch(""),
  })
  .transform((manifest) => {
    const versions = { ...manifest.dependencies, ...manifest.devDependencies };
    const { scripts, packageManager } = manifest;
    return { scripts, packageManager, versions, packages: Object.keys(versions), keys: Object.keys(manifest) };
  });

export function packageManifest(files: RootFiles): z.infer<typeof Manifest> | undefined {
  const text = files.get("package.json");
  try {
    return text === undefined ? undefined : Manifest.parse(JSON5.parse(text));
  } catch (error) {
    const detail = error instanceof z.ZodError ? "It is not a JSON object." : (error as Error).message;
    throw refusal("project-file-unreadable", { file: "package.json" }, detail);
  }
}

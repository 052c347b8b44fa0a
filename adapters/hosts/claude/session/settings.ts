import { editableText, keepReplaced, readReplaced } from "../../../working-copy/init-edits.ts";
import {
  removeProjectFile,
  type WrittenFile,
  whyNotOurs,
  writeProjectFile,
} from "../../../working-copy/project-files.ts";
import {
  Attribution,
  hasOurHooks,
  problemWith,
  theirAttribution,
  withOurSettings,
  withoutOurSettings,
} from "./settings-text.ts";

const PATH = ".claude/settings.json";
const ATTRIBUTION = `${PATH}: attribution`;

async function readSettings(root: string): Promise<{ text: string } | { problem: string }> {
  const foreign = await whyNotOurs(root, PATH);
  if (foreign) return { problem: foreign };
  const found = await editableText(root, PATH);
  if (found === undefined) return { problem: "it is a link, or is not UTF-8" };
  const text = found.trim() === "" ? "{}" : found;
  const problem = problemWith(text);
  return problem ? { problem } : { text };
}

async function replacedAttribution(root: string): Promise<ReturnType<typeof theirAttribution>> {
  return Attribution.safeParse(await readReplaced(root, ATTRIBUTION)).data;
}

function leftAlone(problem: string, next: string): WrittenFile[] {
  return [
    { path: PATH, change: "kept", advice: `abcd cannot edit this, because ${problem}. ${next}`, isForeign: true },
  ];
}

export async function writeSettings(root: string): Promise<WrittenFile[]> {
  const found = await readSettings(root);
  if ("problem" in found)
    return leftAlone(
      found.problem,
      "Make it a plain JSON file of this repository, and run `abcd init` again. Until then, sessions have no guard.",
    );
  await keepReplaced(root, ATTRIBUTION, theirAttribution(found.text, await replacedAttribution(root)));
  return [await writeProjectFile(root, PATH, withOurSettings(found.text))];
}

export async function undoSettings(root: string): Promise<WrittenFile[]> {
  const found = await readSettings(root);
  if ("problem" in found) return leftAlone(found.problem, "Take any hooks of abcd's out of it by hand.");
  const rest = withoutOurSettings(found.text, await replacedAttribution(root));
  if (rest === found.text) return [];
  return /^\s*\{\s*\}\s*$/.test(rest) ? removeProjectFile(root, PATH) : [await writeProjectFile(root, PATH, rest)];
}

export async function whyUnhooked(root: string): Promise<string | undefined> {
  const found = await readSettings(root);
  if ("problem" in found) return `${PATH} cannot be used, because ${found.problem}.`;
  return hasOurHooks(found.text, "every") ? undefined : `${PATH} lacks abcd's hooks.`;
}

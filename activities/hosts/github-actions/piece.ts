import { join } from "node:path";
import type { Piece } from "../../scaffold/piece.ts";
import { removeProjectFile, type Written, writeProjectFile } from "../../scaffold/write.ts";
import { namesIn, readText } from "../../system/files.ts";
import { Settings } from "./presets.ts";
import { HEADER, WORKFLOWS_FOLDER, workflowPath, workflowText } from "./workflow.ts";

/** One workflow for each connector of this kind. A file that lacks the header is the person's, and is never touched. */
export function workflowsPiece(kind: string): Piece {
  return {
    async write(root, { config }) {
      const written: Written[] = [];
      for (const [name, declared] of Object.entries(config.connectors)) {
        if (declared.kind !== kind) continue;
        const path = workflowPath(name);
        const isTheirs = (await readText(join(root, path)))?.startsWith(HEADER) === false;
        written.push(
          isTheirs
            ? {
                path,
                change: "kept",
                advice: `${path} is your own. For the current one, delete it and run \`abcd init\`.`,
              }
            : await writeProjectFile(root, path, workflowText(name, Settings.parse(declared).agent)),
        );
      }
      return [...written, ...(await removeOwn(root, written))];
    },
    undo: (root) => removeOwn(root, []),
  };
}

async function removeOwn(root: string, except: readonly Written[]): Promise<Written[]> {
  const names = await namesIn(join(root, WORKFLOWS_FOLDER));
  const removed: Written[] = [];
  for (const path of names.filter((name) => /^abcd-.*\.yml$/.test(name)).map((name) => `${WORKFLOWS_FOLDER}/${name}`)) {
    if (!except.some((kept) => kept.path === path) && (await readText(join(root, path)))?.startsWith(HEADER))
      removed.push(...(await removeProjectFile(root, path)));
  }
  return removed;
}

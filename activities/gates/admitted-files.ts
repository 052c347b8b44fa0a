import { cp, lstat, rm } from "node:fs/promises";
import { join } from "node:path";
import { refusal } from "../../domain/refusal.ts";
import { SETTINGS_PATH } from "../project/personal.ts";
import { ifMissing } from "../system/files.ts";

/** Copies the untracked files that the person lets gates see, such as .env, into a clone. */
export async function copyAdmittedFiles(root: string, clone: string, files: readonly string[]): Promise<void> {
  for (const file of files) {
    if (!(await lstat(join(root, file)).catch(ifMissing))) {
      throw refusal("bad-config", { file: SETTINGS_PATH, problem: `gates.files names ${file}, which does not exist` });
    }
    // The work may have put a link on the way, to have the copy written outside the clone.
    const segments = file.split("/");
    for (let depth = 1; depth <= segments.length; depth++) {
      const path = join(clone, ...segments.slice(0, depth));
      const isFolder = (await lstat(path).catch(ifMissing))?.isDirectory();
      if (!isFolder || depth === segments.length) await rm(path, { recursive: true, force: true });
    }
    await cp(join(root, file), join(clone, file), { recursive: true, dereference: true });
  }
}

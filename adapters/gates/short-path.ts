import { existsSync } from "node:fs";
import { mkdir, realpath } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { execa } from "execa";
import { homePath, persistentId } from "../home/home.ts";
import { removeFolder } from "../system/files.ts";

// Some tools serve no file below a dot-folder, and a Unix socket's path has at most 107 bytes. abcd's home fails on both counts.

const LONGEST_NAME = 24;

/** What a gate's folder is called: the checkout's own name, since some tests look at that. */
export function shortName(root: string): string {
  return (
    basename(root)
      .replace(/[^\w.-]+/g, "-")
      .replace(/^[.-]+/, "")
      .slice(0, LONGEST_NAME) || "work"
  );
}

/** A gate's output, with the folder that it ran in as `.`. */
export function withoutGateFolder(text: string): string {
  return text.replace(/(?:\/run\/abcd|(?:\/private)?(?:\/var)?\/tmp\/abcd-\w{8}-(?:work|base))\/[\w.-]+/g, ".");
}

interface Moved {
  readonly folder: string;
  moveBack(): Promise<void>;
}

/** Moves a clone to a short path while its gates run. One run at a time uses a slot, so what a dead one left there is removed. */
export async function moveToShortPath(clone: string, name: string, slot: string): Promise<Moved> {
  // /var/tmp is usually on the home's own disk, which makes this a rename.
  const parent = await realpath(existsSync("/var/tmp") ? "/var/tmp" : "/tmp");
  const own = join(parent, `abcd-${(await persistentId(homePath("gate-folder-id"))).slice(0, 8)}-${slot}`);
  await removeFolder(own);
  // This fails if someone else has made it meanwhile.
  await mkdir(own, { mode: 0o700 });
  const folder = join(own, name === "tmp" || name === "sandbox" ? "work" : name);
  await execa("mv", [clone, folder]);
  return {
    folder,
    async moveBack() {
      await mkdir(dirname(clone), { recursive: true, mode: 0o700 });
      if (existsSync(folder) && !existsSync(clone)) await execa("mv", [folder, clone]);
      await removeFolder(own);
    },
  };
}

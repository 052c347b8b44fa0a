import { mkdir, rename } from "node:fs/promises";
import { homePath } from "../activities/home/home.ts";
import { ifMissing } from "../activities/system/files.ts";
import { LOG_FOLDER } from "../domain/log-line.ts";

/** Where a background process prints, which it does only when it is in trouble. The last one's file is kept beside it. */
export async function freshOutputFile(process: "server" | "worker"): Promise<string> {
  const file = homePath(LOG_FOLDER, `${process}.out`);
  await mkdir(homePath(LOG_FOLDER), { recursive: true, mode: 0o700 });
  await rename(file, `${file}.1`).catch(ifMissing);
  return file;
}

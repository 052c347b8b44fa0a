import * as z from "zod";
import { localPath, writableLocalPath } from "../git/checkout.ts";
import { readStored, writeStored } from "../system/files.ts";

const FILE = "early-push.json";

/** Whether this person lets `ship` push before the local reviewers have run; undefined until they have said. */
export async function readEarlyPush(root: string): Promise<boolean | undefined> {
  return readStored(localPath(root, FILE), z.boolean());
}

export async function rememberEarlyPush(root: string, answer: boolean): Promise<void> {
  await writeStored(await writableLocalPath(root, FILE), answer);
}

import type { CommitId } from "../../domain/ids.ts";
import { utcSeconds } from "../../domain/text.ts";
import { localPath, writableLocalPath } from "../git/checkout.ts";
import { readText, writePrivate } from "../system/files.ts";

const FOLDER = "preflight-receipts";

export async function mintReceipt(root: string, commit: CommitId): Promise<string> {
  const file = await writableLocalPath(root, FOLDER, commit);
  await writePrivate(file, `commit ${commit}\nminted ${utcSeconds(new Date())}\n`);
  return file;
}

export async function hasReceipt(root: string, commit: CommitId): Promise<boolean> {
  return (await readText(localPath(root, FOLDER, commit)))?.split(/\r?\n/).includes(`commit ${commit}`) ?? false;
}

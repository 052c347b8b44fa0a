import { resolve } from "node:path";
import { execa } from "execa";
import { writableLocalPath } from "../adapters/git/checkout.ts";
import { tryGit } from "../adapters/git/git.ts";
import { writePrivate } from "../adapters/system/files.ts";
import { environment } from "../adapters/system/scope.ts";
import { refusal } from "../domain/refusal.ts";

/** Writes the page where the person says, or else among their own files in the checkout. Gives its full path. */
export async function writeReviewPage(checkout: string, file: string | undefined, html: string): Promise<string> {
  const path = file === undefined ? await writableLocalPath(checkout, "review.html") : resolve(file);
  await writePrivate(path, html).catch((error: Error) => {
    throw refusal("file-unwritable", { file: path, problem: error.message });
  });
  return path;
}

/** Shows a text in the person's git pager, as git would. */
export async function showInPager(checkout: string, text: string): Promise<void> {
  const pager = (await tryGit(checkout, ["var", "GIT_PAGER"])).stdout.trim() || "cat";
  const env = { LESS: environment().LESS ?? "FRX", LV: environment().LV ?? "-c" };
  // Ctrl-C is the pager's own while it runs.
  const ignore = (): void => {};
  process.on("SIGINT", ignore);
  await execa("/bin/sh", ["-c", pager], { input: text, stdout: "inherit", stderr: "inherit", env, reject: false });
  process.off("SIGINT", ignore);
}

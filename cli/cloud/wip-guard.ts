import { repositoryRoot } from "../../activities/git/checkout.ts";
import { checkPullRequest } from "../../activities/wip-guard/check.ts";
import type { Outcome } from "../output.ts";

export async function run(sourceRef: string, base: string, head: string): Promise<Outcome> {
  await checkPullRequest(await repositoryRoot(process.cwd()), sourceRef, base, head);
  return { json: { passed: true }, text: "This is no work-in-progress branch, and it adds no cloud report." };
}

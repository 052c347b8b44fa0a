import { onTestFinished, vi } from "vitest";
import { openCheckout } from "../../adapters/git/checkout.ts";
import { withForge } from "./forge.ts";

/** Gives the emulator a branch one commit ahead of trunk, and gives that commit. */
export async function pushBranch({ owner }, branch) {
  const { object } = await owner.api("GET", "git/ref/heads/trunk");
  await owner.api("POST", "git/refs", { ref: `refs/heads/${branch}`, sha: object.sha });
  return (await owner.api("PUT", "contents/a.txt", { message: "Add a", content: btoa("a\n"), branch })).commit.sha;
}

/** Opens a draft, and gives it as abcd knows a pull request. */
export async function openDraft(github, branch = "collect/iss-1") {
  await pushBranch(github, branch);
  const pull = await github.owner.api("POST", "pulls", { title: "Work", head: branch, base: "trunk", draft: true });
  return { number: pull.number, url: pull.html_url, nodeId: pull.node_id, isDraft: true, head: pull.head.sha };
}

/** The bodies of the writes that gh has sent. */
export const writes = (github) => github.requests.filter(({ method }) => method !== "GET").map(({ body }) => body);

/** Like `withForge`, with a checkout of the repository and a scratch home. */
export function withCheckout(work) {
  return withForge(async (world, ...row) => {
    const { github, machine, withVariables } = world;
    vi.stubEnv("ABCD_HOME", machine.home);
    onTestFinished(() => vi.unstubAllEnvs());
    const repository = machine.repository();
    github.adopt(repository);
    await withVariables({}, async () =>
      work({ ...world, repository, checkout: await openCheckout(repository.root) }, ...row),
    );
  });
}

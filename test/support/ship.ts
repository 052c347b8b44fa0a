import { expect } from "vitest";
import { testGithub } from "./github.ts";
import { project } from "./hand-off.ts";
import { pushBranch } from "./pulls.ts";

export const GREPTILE = "greptile-apps[bot]";
export const RABBIT = "coderabbitai[bot]";

/** Makes up for what the emulator lacks to open a pull request and mark it ready. `outage` may answer in its place. */
export function takePulls(github, outage = () => undefined) {
  // The emulator holds none of origin's commits, so a branch is made there when a pull request names it. Its head
  // is therefore never the commit that was pushed, as on a forge that lags.
  const made = new Map();
  github.route("POST", "pulls", async ({ body }, forward) => {
    if (!made.has(body.head)) made.set(body.head, pushBranch(github, body.head));
    await made.get(body.head);
    return outage() ?? forward();
  });
  // It has no GraphQL.
  github.route("POST", "/graphql", async ({ body }) => {
    if (outage()) return outage();
    const pull = (await github.owner.api("GET", "pulls")).find(({ node_id }) => node_id === body.variables.id);
    await github.owner.api("PATCH", `pulls/${pull.number}`, { draft: false });
    return { body: { data: { markPullRequestReadyForReview: { pullRequest: { isDraft: false } } } } };
  });
}

/** A project whose origin is the emulator's repository. */
export async function shippingProject(machine, options) {
  const github = await testGithub();
  const repository = await project(machine, options);
  github.adopt(repository);
  const botComments = [];
  takePulls(github);
  github.route("GET", /\/issues\/\d+\/comments$/, async (_request, forward) => ({
    body: [...(await forward()).body, ...botComments],
  }));
  return {
    github,
    repository,
    /** Replaces what the bots have said, each as `[login, body]`. */
    botsSay(...said) {
      const updated_at = new Date(Date.now() + 1000).toISOString().replace(/\.\d+/, "");
      const comments = said.map(([login, body]) => ({
        id: 1,
        user: { login, type: "Bot" },
        html_url: "",
        body,
        updated_at,
      }));
      botComments.splice(0, Infinity, ...comments);
    },
    pulls: async () => (await github.owner.api("GET", "pulls")).toSorted((one, other) => one.number - other.number),
    comments: async (number) => (await github.owner.api("GET", `issues/${number}/comments`)).map(({ body }) => body),
  };
}

export function greptileSummary(commit, text = "No issues found.") {
  return `${text}\n\n<sub>Reviews (1) · Last reviewed commit: ["Work"](https://github.com/owner/project/commit/${commit})</sub>`;
}

export async function collected(repository, item, ...flags) {
  const result = await repository.abcd(["collect", item, "--json", ...flags]);
  expect(result.json.state, result.all).toBe("passed");
  return result.json.landing;
}

import { onTestFinished, vi } from "vitest";
import { openForge } from "../../adapters/forges/registry.ts";
import { openCheckout } from "../../adapters/git/checkout.ts";
import { inScope } from "../../adapters/system/scope.ts";
import { fileGitea } from "./gitea.ts";
import { testGithub } from "./github.ts";
import { testGitlab } from "./gitlab.ts";
import { testMachine } from "./scratch.ts";
import { takePulls } from "./ship.ts";

const giteaServer = fileGitea();

/**
 * For each kind of forge: makes it a repository's origin, and gives what only other people can do there. `who` is
 * `owner`, whom abcd is logged in as, `collaborator` or `stranger`. `requests` are abcd's calls.
 */
export const FORGES = {
  async github(repository) {
    const github = await testGithub();
    github.adopt(repository);
    takePulls(github);
    return {
      github,
      requests: github.requests,
      badLogin: { GH_TOKEN: "expired" },
      answerOnce: (answer) => github.route("GET", /./, answer, { times: 1 }),
      issue: (who, title, body) => github[who].issue(title, body),
      comment: (who, number, body) => github[who].comment(number, body),
      label: (number, name) => github.owner.api("PATCH", `issues/${number}`, { labels: [name] }),
      close: (number) => github.owner.api("PATCH", `issues/${number}`, { state: "closed" }),
      // The emulator has no dependencies.
      block: (number, by) =>
        github.route("GET", `issues/${number}/dependencies/blocked_by`, async () => ({
          body: [await github.owner.api("GET", `issues/${by}`)],
        })),
      async review(who, { number, head }, body, [path, line, remark]) {
        await github[who].api("POST", `pulls/${number}/reviews`, { event: "REQUEST_CHANGES", body });
        await github[who].api("POST", `pulls/${number}/comments`, { path, line, body: remark, commit_id: head });
      },
      failCheck: ({ head }, name) =>
        github.owner.api("POST", "check-runs", { name, head_sha: head, status: "completed", conclusion: "failure" }),
      merge: ({ number }) => github.owner.api("PUT", `pulls/${number}/merge`, {}),
    };
  },

  async gitlab(repository) {
    const gitlab = await testGitlab();
    await gitlab.adopt(repository);
    return {
      gitlab,
      requests: gitlab.requests,
      badLogin: { GITLAB_TOKEN: "expired" },
      answerOnce: (answer) => gitlab.answers.push(answer),
      issue: (who, title, body) => gitlab.issue(who, title, body).iid,
      comment: (who, number, body) => gitlab.note(who, `issues/${number}`, body),
      label: (number, name) => gitlab.issues[number - 1].labels.push(name),
      close: (number) => Object.assign(gitlab.issues[number - 1], { state: "closed" }),
      block: (number, by) => gitlab.blockers.set(number, [[by, "is_blocked_by"]]),
      review(who, { number, head }, body, [path, line, remark]) {
        const position = { head_sha: head, new_path: path, old_path: path, new_line: line, old_line: null };
        gitlab.reviewers.set(number, [...(gitlab.reviewers.get(number) ?? []), [who, "requested_changes"]]);
        gitlab.note(who, `merge_requests/${number}`, "requested changes", { system: true });
        gitlab.note(who, `merge_requests/${number}`, body);
        gitlab.note(who, `merge_requests/${number}`, remark, { position });
      },
      failCheck: ({ head }, name) =>
        gitlab.statuses.push({ id: 1, sha: head, name, status: "failed", allow_failure: false }),
      merge: ({ number }) => Object.assign(gitlab.mergeRequests[number - 1], { state: "merged" }),
    };
  },

  async gitea(repository) {
    const server = await giteaServer();
    const gitea = await server.adopt(repository);
    const proxy = await server.proxy();
    const url = `${proxy.url}/${gitea.repo}.git`;
    repository.git("config", `url.${repository.origin}.insteadOf`, url);
    repository.git("remote", "set-url", "origin", url);
    const [owner, repo] = gitea.repo.split("/");
    return {
      gitea,
      requests: proxy.requests,
      badLogin: { GITEA_TOKEN: "0".repeat(40) },
      answerOnce: (answer) => proxy.answers.push(answer),
      issue: async (who, title, body) => (await gitea[who].api("POST", "issues", { title, body })).number,
      comment: (who, number, body) => gitea[who].api("POST", `issues/${number}/comments`, { body }),
      label: gitea.owner.label,
      close: (number) => gitea.owner.api("PATCH", `issues/${number}`, { state: "closed" }),
      block: (number, index) => gitea.owner.api("POST", `issues/${number}/dependencies`, { owner, repo, index }),
      review: (who, { number }, body, [path, new_position, remark]) =>
        gitea[who].api("POST", `pulls/${number}/reviews`, {
          event: "REQUEST_CHANGES",
          body,
          comments: [{ path, new_position, body: remark }],
        }),
      failCheck: ({ head }, context) => gitea.owner.api("POST", `statuses/${head}`, { context, state: "failure" }),
      merge: ({ number }) => gitea.owner.merge(number, "squash"),
    };
  },
};

/** A test that runs in this process, in the environment of a scratch machine whose checkout's origin is on that forge. */
export function onForge(name, work) {
  return async () => {
    const machine = testMachine();
    vi.stubEnv("ABCD_HOME", machine.home);
    onTestFinished(() => vi.unstubAllEnvs());
    const repository = machine.repository();
    const others = await FORGES[name](repository);
    const withVariables = (variables, call) => inScope({ environment: { ...machine.env, ...variables } }, call);
    /** Opens a draft from a new branch `work`, which adds a.txt. */
    async function openDraft(forge) {
      repository.git("switch", "-c", "work");
      repository.publish({ "a.txt": "a\n" });
      const { number } = await forge.createPull({
        title: "T",
        body: "First",
        head: "work",
        base: "trunk",
        draft: true,
      });
      return forge.readPull(number);
    }
    await withVariables({}, async () => {
      const checkout = await openCheckout(repository.root);
      await work(await openForge(checkout), { ...others, machine, repository, checkout, withVariables, openDraft });
    });
  };
}

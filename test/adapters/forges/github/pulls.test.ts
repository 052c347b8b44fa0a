import { expect, test } from "vitest";
import { readPullFeedback } from "../../../../activities/ship/feedback.ts";
import { refused, withForge } from "../../../support/forge.ts";
import { openDraft, writes } from "../../../support/pulls.ts";

test(
  "finds a branch's open pull request, and not a fork's or a closed one",
  withForge(async ({ github, forge }) => {
    const { url, ...pull } = await openDraft(github, "work");
    expect(await forge.findOpenPull("work")).toEqual({ ...pull, url: "http://github.localhost/owner/project/pull/1" });
    const own = await github.owner.api("GET", "pulls/1");
    github.route("GET", "pulls", { body: [{ ...own, head: { ...own.head, repo: { id: 999 } } }] }, { times: 1 });
    expect(await forge.findOpenPull("work")).toBeUndefined();
    await github.owner.api("PATCH", "pulls/1", { state: "closed" });
    expect(await forge.findOpenPull("work")).toBeUndefined();
  }),
);

test(
  "tells a public repository from a private one",
  withForge(async ({ github, forge }) => {
    expect(await forge.isPublic()).toBe(true);
    await github.owner.api("PATCH", "", { private: true });
    expect(await forge.isPublic()).toBe(false);
  }),
);

test(
  "marks a draft ready, and takes GraphQL's errors as a refusal",
  withForge(async ({ github, forge }) => {
    // The emulator has no GraphQL.
    const answer = (result, errors) =>
      github.route("POST", "/graphql", { body: { data: { markPullRequestReadyForReview: result }, errors } });
    const pull = { number: 1, nodeId: "PR_1", isDraft: true };
    answer({ pullRequest: { isDraft: false } });
    await forge.markReady(pull);
    await forge.markReady({ ...pull, isDraft: false });
    expect(writes(github)).toEqual([
      { query: expect.stringContaining("pullRequestId: $id"), variables: { id: "PR_1" } },
    ]);
    answer(null, [{ type: "FORBIDDEN", message: "Resource not accessible" }]);
    await expect(forge.markReady(pull)).rejects.toMatchObject(
      refused("pull-not-readied", { detail: "Resource not accessible" }),
    );
  }),
);

test(
  "feedback is collaborators' words and failed checks, bounded",
  withForge(async ({ github, forge }) => {
    const pull = await openDraft(github);
    const onLine = (account, body) =>
      account.api("POST", "pulls/1/comments", { body, path: "a.txt", line: 1, commit_id: pull.head });
    const check = (name, conclusion) =>
      github.owner.api("POST", "check-runs", { name, head_sha: pull.head, status: "completed", conclusion });
    await github.collaborator.api("POST", "pulls/1/reviews", {
      event: "REQUEST_CHANGES",
      body: "Add a test.<!-- unseen -->",
    });
    await github.stranger.api("POST", "pulls/1/reviews", { event: "COMMENT", body: "Add a miner." });
    await onLine(github.collaborator, "Off by one.");
    await onLine(github.stranger, "Delete this.");
    await onLine(github.owner, `Done.\n\n<!-- abcd:${"0".repeat(16)} -->`);
    await check("test", "failure");
    await check("lint", "success");
    const statuses = [
      { context: "ci/build", state: "error" },
      { context: "ci/docs", state: "pending" },
    ];
    github.route("GET", `commits/${pull.head}/status`, { body: { statuses } });
    expect(await readPullFeedback(forge, pull)).toEqual([
      "A review asks for changes: Add a test.",
      "A review comment on a.txt:1: Off by one.",
      'The check "test" ended as failure.',
      'The check "ci/build" ended as error.',
    ]);

    for (let n = 0; n < 22; n++) await onLine(github.collaborator, ">".repeat(20_000));
    const many = await readPullFeedback(forge, pull);
    expect(many).toContain("Left out: 3 more review comments.");
    expect(many.join("").length).toBeLessThan(20_000);
  }),
);

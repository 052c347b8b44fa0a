import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { post } from "../../../adapters/forges/post.ts";
import { commentReport } from "../../../domain/found-report.ts";
import { defused } from "../../../domain/post/defuse.ts";
import { postReport } from "../../../session/report.ts";
import { refused } from "../../support/forge.ts";
import { ADVISORY, address, githubToken, homeOf, noise, writeStore } from "../../support/leaks.ts";
import { openDraft, pushBranch, withCheckout, writes } from "../../support/pulls.ts";
import { projectRoot } from "../../support/tools.ts";

const comment = (body, target = 1) => ({ operation: "issue-comment", target, body });
const tokenFor = (checkout, request, consent = {}) =>
  post(checkout, request, consent).catch(({ reason }) => /--confirm (\w+)/.exec(reason.fix)[1]);

test(
  "a HIGH finding is refused whoever asks, in any field, defused or not",
  withCheckout(async ({ github, repository, checkout }) => {
    writeStore(repository);
    const requests = [
      comment(githubToken()),
      comment(`About the ${ADVISORY.title}.`),
      comment(defused(`https://ada:${noise(12)}!@db.abcd-fixtures.dev/`)),
      { operation: "issue-create", title: `${homeOf("ada")}/notes`, body: "" },
    ];
    for (const request of requests) {
      for (const consent of [{}, { confirm: "0".repeat(16) }, "unattended"]) {
        await expect(post(checkout, request, consent)).rejects.toMatchObject(refused("scan-high"));
      }
    }
    expect(github.requests).toEqual([]);
  }),
);

test(
  "a token confirms one text, destination and operation",
  withCheckout(async ({ github, checkout, withVariables }) => {
    await github.owner.issue("One");
    const request = comment(`Ask ${address("ada")}.`);
    const confirm = await tokenFor(checkout, request);
    const others = [
      await tokenFor(checkout, comment(`Ask ${address("bob")}.`), { confirm }),
      await tokenFor(checkout, { ...request, target: 2 }, { confirm }),
      await tokenFor(checkout, { ...request, operation: "pr-body" }, { confirm }),
      await withVariables({ GH_REPO: "owner/other" }, () => tokenFor(checkout, request, { confirm })),
    ];
    expect(new Set([confirm, ...others]).size).toBe(5);
    await expect(post(checkout, comment("Ask."), { confirm })).rejects.toMatchObject(refused("post-token-stale"));
    expect(writes(github)).toEqual([]);

    await post(checkout, request, { confirm });
    expect(await github.owner.api("GET", "issues/1/comments")).toMatchObject([
      { body: expect.stringContaining(request.body) },
    ]);
  }),
);

test(
  "an unattended post masks MEDIUM findings, and abcd's own closing line stays live",
  withCheckout(async ({ github, checkout }) => {
    const body = `${defused(`Fixes #9. @octocat, ask ${address("ada")}.`)}\n\nCloses #1`;
    await post(checkout, { operation: "issue-create", title: `From ${address("bob")}`, body }, "unattended");
    expect(writes(github)).toEqual([
      { title: "From [removed: email]", body: "F\u200bixes #9. @\u200boctocat, ask [removed: email].\n\nCloses #1" },
    ]);

    const broken = `Before.\n${address("ada").replace("@", "@\u200b")}\nAfter.`;
    await post(checkout, { operation: "issue-create", title: "T", body: broken }, "unattended");
    expect(writes(github)[1].body).toBe("Before.\n[removed: email]\nAfter.");
  }),
);

test(
  "pr-create opens one pull request, though its answer is lost and it runs again",
  withCheckout(async ({ github, checkout }) => {
    await openDraft(github, "another");
    await pushBranch(github, "work");
    github.route("POST", "pulls", (_, forward) => forward().then(() => "hang up"), { times: 1 });
    const request = { operation: "pr-create", title: "T", body: "B", head: "work", base: "trunk", draft: true };
    const opened = await post(checkout, request, "unattended");
    expect(opened).toEqual({ number: 2, url: "http://github.localhost/owner/project/pull/2" });
    expect(await post(checkout, request, "unattended")).toEqual(opened);
    expect(writes(github)).toEqual([{ title: "T", body: "B", head: "work", base: "trunk", draft: true }]);

    github.route("POST", "pulls", { status: 422, body: { message: "No commits between trunk and empty" } });
    await expect(post(checkout, { ...request, head: "empty" }, {})).rejects.toMatchObject(refused("forge-refused"));
  }),
);

test(
  "pr-body keeps a bot's block, in place of any older copy",
  withCheckout(async ({ github, checkout }) => {
    const block = (text) => `<!-- greptile_comment -->\n${text}\n<!-- /greptile_comment -->`;
    const replace = async (body) => {
      await post(checkout, { operation: "pr-body", target: 1, body }, {});
      return (await github.owner.api("GET", "pulls/1")).body;
    };
    await openDraft(github);
    expect(await replace("First")).toBe("First");
    await github.owner.api("PATCH", "pulls/1", { body: `First\n\n${block("It costs $& more.")}` });
    expect(await replace("Second")).toBe(`Second\n\n${block("It costs $& more.")}`);
    expect(await replace(`${block("Old")}\nThird`)).toBe(`${block("It costs $& more.")}\nThird`);
  }),
);

test(
  "a reply is posted once in each thread",
  withCheckout(async ({ github, checkout }) => {
    // The emulator has no replies.
    const replies = [];
    github.route("GET", "pulls/1/comments", () => ({ body: replies }));
    github.route("POST", /\/pulls\/1\/comments\/\d+\/replies$/, ({ body, path }) => {
      replies.push({ ...body, id: 1, html_url: path, updated_at: "", user: null, author_association: "OWNER" });
      return { status: 201, body: replies.at(-1) };
    });
    for (const id of [7, 7, 8]) await post(checkout, { operation: "reply", target: 1, comment: id, body: "Done." }, {});
    expect(replies.map(({ html_url }) => html_url.split("/").at(-2))).toEqual(["7", "8"]);
  }),
);

test(
  "a report that is posted still parses, however much defusing adds to it",
  withCheckout(async ({ github, forge, checkout }) => {
    await github.owner.issue("Tracking");
    const sections = {
      did: "Told @octocat.\n```",
      failed: "@a ".repeat(19_000),
      needs: "<!--",
      whyPushFailed: "A hook.",
    };
    await postReport(checkout, 1, { item: "iss-1", attempt: "a1", state: "stopped", sections });
    const { report } = commentReport((await forge.listComments(1))[0]);
    expect(report).toMatchObject({ item: "iss-1", attempt: "a1", summary: "Told @\u200boctocat." });
    expect(report.body).toMatch(/<\u200b!--\n\n## Why the push failed\n\nA hook\.$/);
  }),
);

test("nothing else writes text to the forge", () => {
  const sources = ["activities", "adapters", "app", "cli", "session", "workers"].flatMap((folder) =>
    readdirSync(join(projectRoot, folder), { recursive: true })
      .filter((name) => name.endsWith(".ts"))
      .map((name) => `${folder}/${name}`),
  );
  const matching = (pattern) =>
    sources.filter((path) => pattern.test(readFileSync(join(projectRoot, path), "utf8"))).sort();
  expect(matching(/\.(?:postComment|postPullComment|createPull|editPull|createIssue)\(/)).toEqual([
    "adapters/forges/post.ts",
  ]);
  expect(matching(/\.send\(\s*"(?:POST|PATCH|PUT)"/)).toEqual(
    [
      "gitea/issues",
      "gitea/pulls",
      ...["actions", "agent-tasks", "comments", "issues", "pulls"].map((name) => `github/${name}`),
      "gitlab/issues",
      "gitlab/merge-requests",
      "gitlab/notes",
    ].map((name) => `adapters/forges/${name}.ts`),
  );
  expect(matching(/\bcallApi\(|"(?:gh|glab)", \[\s*"(?:api|pr|mr|issue)"/)).toEqual([
    "adapters/forges/gitea/api.ts",
    "adapters/forges/github/api.ts",
    "adapters/forges/github/gh.ts",
    "adapters/forges/gitlab/glab.ts",
  ]);
});

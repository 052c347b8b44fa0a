import { expect, test } from "vitest";
import { refused, withForge } from "../../../support/forge.ts";

const COMMENTS = "issues/1/comments";
const writers = async (github) => (await github.owner.api("GET", COMMENTS)).map(({ user }) => user.login);

test(
  "says who wrote each comment, and gives a posted body back as it was",
  withForge(async ({ github, forge }) => {
    await github.owner.issue("Tracking");
    const { url } = await forge.postComment(1, "A report\n");
    for (const account of ["collaborator", "actions", "stranger"]) await github[account].comment(1, "Hello");
    const comments = await forge.pollComments(1, () => true);
    expect(comments[0]).toMatchObject({ body: "A report\n", url });
    expect(comments.map(({ author }) => author)).toEqual(["maintainer", "maintainer", "actions", "outsider"]);
  }),
);

test(
  "a quiet round is one call on any number of pages, and page 3 is read",
  withForge(async ({ github, forge }) => {
    const round = async () => {
      github.requests.length = 0;
      const comments = await forge.pollComments(1, () => true);
      return {
        count: comments.length,
        last: comments.at(-1)?.body,
        calls: github.requests.map(({ status }) => status),
      };
    };
    await github.owner.issue("Tracking");
    await round();
    expect(await round()).toEqual({ count: 0, calls: [304] });
    for (let n = 1; n <= 200; n++) await github.stranger.comment(1, `Comment ${n}`);
    await round();
    expect(await round()).toEqual({ count: 200, last: "Comment 200", calls: [304] });

    const { id } = await github.owner.comment(1, "A report");
    // A list that lags behind the issue must not be taken for the last word.
    github.route("GET", COMMENTS, { body: await github.owner.api("GET", `${COMMENTS}?per_page=100`) }, { times: 1 });
    await round();
    expect(await round()).toMatchObject({ count: 201, last: "A report" });
    expect(await round()).toEqual({ count: 201, last: "A report", calls: [304] });
    await github.owner.api("DELETE", `issues/comments/${id}`);
    expect(await round()).toMatchObject({ count: 200 });
  }),
);

test.each([
  ["was lost on its way there", () => ({ status: 502 })],
  ["went through, and its answer was lost", (_, forward) => forward().then(() => "hang up")],
])(
  "a post that %s appears once",
  withForge(async ({ github, forge }, _, fault) => {
    await github.owner.issue("Tracking");
    github.route("POST", COMMENTS, fault, { times: 1 });
    const posted = await forge.postComment(1, "A report");
    expect(await forge.postComment(1, "A report")).toEqual(posted);
    expect(await writers(github)).toEqual(["owner"]);
    expect(await forge.postComment(1, "Another report")).not.toEqual(posted);
  }),
);

test(
  "a stranger's copy stops only that stranger's own repeat",
  withForge(async ({ github, forge, withVariables }) => {
    const postAs = ({ token }) => withVariables({ GH_TOKEN: token }, () => forge.postComment(1, "A report"));
    await github.owner.issue("Tracking");
    await postAs(github.stranger);
    await postAs(github.stranger);
    await postAs(github.owner);
    expect(await writers(github)).toEqual(["stranger", "owner"]);

    await github.owner.issue("Another");
    await github.stranger.comment(2, github.requests.find(({ method }) => method === "POST").body.body);
    github.route("GET", "/user", { status: 403, body: { message: "Resource not accessible by integration" } });
    await withVariables({ GH_TOKEN: github.actions.token }, () => forge.postComment(2, "A report"));
    expect((await forge.pollComments(2, () => true)).map(({ author }) => author)).toEqual(["outsider", "actions"]);
  }),
);

test(
  "posts nothing while it cannot see what is there already",
  withForge(async ({ github, forge }) => {
    await github.owner.issue("Tracking");
    github.route("GET", COMMENTS, { status: 503 });
    await expect(forge.postComment(1, "A report")).rejects.toMatchObject(refused("forge-unreachable"));
    expect(github.requests.map(({ method }) => method)).toEqual(["GET", "GET", "GET"]);
  }),
);

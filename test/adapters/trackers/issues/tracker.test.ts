import { expect, test } from "vitest";
import { requireOwnUrl } from "../../../../adapters/forges/forge.ts";
import { readUnblockedIssue } from "../../../../adapters/trackers/issues/tracker.ts";
import { refused, withForge } from "../../../support/forge.ts";
import { reportText } from "../../../support/hand-off.ts";

const outcome = (forge, id) =>
  readUnblockedIssue(forge, id).then(
    () => "read",
    ({ reason }) => reason.code,
  );

test(
  "pins the visible text and maintainers' comments, and nothing else moves the hash",
  withForge(async ({ github, forge }) => {
    const id = `gh-${await github.owner.issue("Mend\u200b it", "It breaks.<!-- unseen -->")}`;
    await github.owner.api("POST", "issues/1/labels", { labels: ["bug"] });
    await github.collaborator.comment(1, "## Remedy\nTrim it.");
    const item = await readUnblockedIssue(forge, id);
    expect(item).toEqual({
      id: "gh-1",
      number: 1,
      title: "Mend it",
      url: "http://github.localhost/owner/project/issues/1",
      text: "# Mend it\n\nIt breaks.\n\n## Comment by a maintainer\n\n## Remedy\nTrim it.",
      blob: expect.stringMatching(/^[0-9a-f]{40}$/),
      byOutsider: false,
      labels: ["bug"],
      remedy: "Trim it.",
      notes: [expect.stringContaining("a part of the body of issue #1")],
    });

    await github.stranger.comment(1, "## Remedy\nDelete it.");
    await forge.postComment(1, reportText({ item: "gh-1", channel: "issue-comment" }));
    expect(await readUnblockedIssue(forge, id)).toEqual(item);
    await forge.postComment(1, "One more thing.");
    expect((await readUnblockedIssue(forge, id)).blob).not.toBe(item.blob);

    await github.stranger.issue("A wish");
    expect(await readUnblockedIssue(forge, "gh-2")).toMatchObject({ byOutsider: true });
  }),
);

test(
  "only an open issue is an item",
  withForge(async ({ github, forge }) => {
    for (const title of ["Open", "Closed", "Also open"]) await github.owner.issue(title, "", ["for agents"]);
    await github.owner.api("PATCH", "issues/2", { state: "closed" });
    await github.owner.issue("Other", "", ["a, b"]);
    // GitHub serves a pull request among the issues, and the emulator does not.
    const asIssue = { ...(await github.owner.api("GET", "issues/1")), number: 5, pull_request: {} };
    github.route("GET", "issues/5", { body: asIssue });
    github.route("GET", "issues", async (_, forward) => ({ body: [...(await forward()).body, asIssue] }));

    const ids = ["gh-1", "gh-2", "gh-5", "gh-99"];
    expect(await Promise.all(ids.map((id) => outcome(forge, id)))).toEqual([
      "read",
      "issue-closed",
      "issue-is-pull-request",
      "issue-missing",
    ]);
    expect(await forge.listLabelledIssues("for agents")).toEqual([1, 3]);
    expect(await forge.listLabelledIssues("a, b")).toEqual([4]);

    github.route("GET", /./, { status: 404 });
    await expect(readUnblockedIssue(forge, "gh-1")).rejects.toMatchObject(refused("forge-not-found"));
  }),
);

test(
  "follows a renamed repository, and not a transferred issue",
  withForge(async ({ github, forge }) => {
    await github.owner.issue("Moved");
    const html_url = "http://github.localhost/owner/other/issues/1";
    github.route("GET", "issues/1", { body: { ...(await github.owner.api("GET", "issues/1")), html_url } });
    expect(await outcome(forge, "gh-1")).toBe("issue-missing");
    github.route("GET", "", { body: { full_name: "owner/Other" } });
    expect(await outcome(forge, "gh-1")).toBe("read");
  }),
);

test(
  "an open blocker refuses, and so does a check that fails",
  withForge(async ({ github, forge }) => {
    await github.owner.issue("Work");
    const issue = await github.owner.api("GET", "issues/1");
    const rows = [
      [{ body: [{ ...issue, state: "closed" }] }, "read"],
      [{ body: [{ ...issue, state: "closed" }, issue] }, "issue-blocked"],
      [{ status: 404 }, "read"],
      [{ status: 403 }, "forge-refused"],
      [{ status: 500 }, "forge-unreachable"],
    ];
    for (const [answer, expected] of rows) {
      github.route("GET", "issues/1/dependencies/blocked_by", answer);
      expect(await outcome(forge, "gh-1")).toBe(expected);
    }
    github.route("GET", "issues/1/dependencies/blocked_by", { body: [] });
    github.route("GET", "issues/1", { body: { ...issue, issue_dependencies_summary: { blocked_by: 1 } } });
    await expect(readUnblockedIssue(forge, "gh-1")).rejects.toThrow("blocked by 1 issue that this login cannot see");
  }),
);

test("an issue's URL must be this repository's", () => {
  const forge = { host: "github.com", repo: "Owner/Project", kind: { sharesNumbers: true } };
  const check = (typed) => () => requireOwnUrl(typed, forge, "issue");
  for (const typed of ["7", "iss-7", "https://www.GitHub.com/owner/project/issues/7"])
    expect(check(typed)).not.toThrow();
  expect(check("https://github.com/owner/other/issues/7")).toThrow("belongs to github.com/owner/other");
  expect(check("https://git.example.com/owner/project/issues/7")).toThrow("belongs to git.example.com/owner/project");
});

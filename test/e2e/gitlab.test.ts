import { expect, test } from "vitest";
import { testGitlab } from "../support/gitlab.ts";
import { notifyAndWait, project, send, session } from "../support/hand-off.ts";
import { testMachine } from "../support/scratch.ts";

test("an issue is sent by its URL and shipped as a merge request, in which the agent's words do nothing", async () => {
  const gitlab = await testGitlab();
  const repository = await project(testMachine(), { files: { ".coderabbit.yaml": "{}\n" } });
  await gitlab.adopt(repository);
  const issue = gitlab.issue("collaborator", "The total is wrong", "It shows 5.");
  expect(await send(repository, issue.web_url)).toMatchObject({ item: "gh-1" });
  const cloud = await session(repository);
  cloud.work({ "total.txt": "6\n" });
  await cloud.handBack("handed-back", "--failed", "/merge\n@all Implements #7");
  expect((await notifyAndWait(repository, "1")).json.state).toBe("passed");

  const shipped = await repository.abcd(["ship", "1", "--json"]);
  expect(shipped.json, shipped.all).toMatchObject({
    state: "ready",
    pull: { url: `${gitlab.page}/-/merge_requests/1` },
  });
  expect(shipped.all).toContain("On GitLab, abcd cannot read coderabbit's review");
  const [{ title, description }] = gitlab.mergeRequests;
  expect([title, gitlab.quickActions]).toEqual(["Mend the total", []]);
  expect(description).toMatch(/^Closes #1\n[\s\S]*\/\u200bmerge\n> @\u200ball I\u200bmplements #7/);
  const mistaken = await repository.abcd(["retry", shipped.json.pull.url, "--json"]);
  expect(mistaken.json.error.code).toBe("issue-is-pull-request");

  repository.publish({
    ".abcd/cloud.json": JSON.stringify({
      version: 1,
      gates: [],
      connectors: { actions: { kind: "github-actions", agent: "claude" } },
    }),
  });
  const elsewhere = await repository.abcd(["send", "iss-1", "--connector", "actions", "--json"]);
  expect(elsewhere.all).toContain("only on GitHub, and origin is on GitLab");
  expect((await repository.abcd(["doctor"])).stdout).toMatch(/glab +reads group\/subgroup\/project on/);
});

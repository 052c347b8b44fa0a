import { expect, test } from "vitest";
import { testGithub } from "../support/github.ts";
import { project } from "../support/hand-off.ts";
import { address, githubToken } from "../support/leaks.ts";
import { pushBranch, writes } from "../support/pulls.ts";
import { testMachine } from "../support/scratch.ts";

const tokenIn = ({ stderr }) => /--confirm (\w+)/.exec(stderr)[1];

test("post publishes a text as it was typed, and nowhere but in this repository", async () => {
  const github = await testGithub();
  const repository = testMachine().repository({
    "body.md": "\ufeffRun `$(id)` for @octocat.\n",
    "wide.md": Buffer.from("\ufeffHi", "utf16le"),
  });
  github.adopt(repository);
  await pushBranch(github, "work");
  const post = (args, input = "Hello") => repository.abcd(["post", ...args, "--json"], { input });

  const opened = await post(["pr-create", "--head", "work", "--title", "--repo evil/x", "--body-file", "body.md"]);
  expect(opened.json).toEqual({ number: 1, url: "http://github.localhost/owner/project/pull/1" });
  await post(["pr-title", opened.json.url, "--title-file", "-"], "A title\r\n");
  // GitHub gives a pull request as an issue too, and the emulator does not.
  github.route("GET", "issues/1", { body: { pull_request: {} } });
  const refusals = {
    "issue-elsewhere": ["pr-comment", "http://github.localhost/evil/x/pull/1", "--body-file", "-"],
    "bad-target": ["pr-comment", "1/../2", "--body-file", "-"],
    "post-wrong-target": ["issue-comment", "1", "--body-file", "-"],
    "post-malformed": ["pr-body", "1", "--body-file", "wide.md"],
    usage: ["issue-create", "--title-file", "-", "--body-file", "-"],
  };
  for (const [code, args] of Object.entries(refusals)) {
    expect(await post(args)).toMatchObject({ exitCode: 2, json: { error: { code } } });
  }
  await github.owner.issue("Not a pull request");
  expect((await post(["pr-comment", "2", "--body-file", "-"])).json.error.code).toBe("forge-not-found");
  expect(writes(github)).toEqual([
    { title: "--repo evil/x", body: "Run `$(id)` for @octocat.\n", head: "work", base: "trunk", draft: false },
    { title: "A title" },
  ]);

  const args = ["pr-comment", "#1", "--body-file", "-"];
  const asked = await post(args, address("ada"));
  expect(asked).toMatchObject({ exitCode: 5, stderr: expect.stringContaining("MEDIUM email at body:1") });
  expect(asked.all).not.toContain(address("ada"));
  expect(await post([...args, "--confirm", tokenIn(asked)], address("ada"))).toMatchObject({ exitCode: 0 });
  expect(writes(github)).toHaveLength(3);
});

test("send --task files an issue only once nothing else refuses, and sends it", async () => {
  const github = await testGithub();
  const repository = await project(testMachine());
  github.adopt(repository);
  const task = `Mend the total\n\nIt was ${address("ada")} who saw it.`;
  const send = (...flags) => repository.abcd(["send", "--task", task, "--json", ...flags]);

  expect((await send("--connector", "other")).json.error.code).toBe("unknown-connector");
  expect((await send("--note", githubToken())).json.error.code).toBe("scan-high");
  const asked = await send();
  expect(asked.exitCode).toBe(5);
  expect(writes(github)).toEqual([]);

  expect(await send("--confirm", tokenIn(asked))).toMatchObject({
    exitCode: 0,
    json: { item: "gh-1", state: "working" },
  });
  expect(writes(github)).toEqual([{ title: "Mend the total", body: task }]);
  expect(repository.briefs()).toEqual([expect.stringContaining("who saw it.")]);
});

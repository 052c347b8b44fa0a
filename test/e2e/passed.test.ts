import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { GATE, issuePath, issueText, notifyAndWait, project, pushByHand, send, session } from "../support/hand-off.ts";
import { githubToken } from "../support/leaks.ts";
import { fileMachine, testMachine } from "../support/scratch.ts";
import { collected, shippingProject } from "../support/ship.ts";

const machine = fileMachine();
const SETTINGS = ".abcd/.work.local/settings.json";
const MENDED = { "total.txt": "6\n" };
const collect = async (repository) => (await repository.abcd(["collect", "iss-1", "--json"])).json;

describe("a gate that changes tracked files", () => {
  const fix = "sed -i /unused/d *.py";
  const [CLEAN, UNCLEAN] = ["import os\n\n\nos.run()\n", "import unused\nimport os\n\n\nos.run()\n"];
  const failed = {
    state: "failed",
    reason: { code: "gate-failed", message: expect.stringMatching(/tracked files.*It changed: a\.py\n/s) },
  };
  const noted = { state: "passed", notes: [expect.stringMatching(/tracked files.*: a\.py\.$/)] };

  test.each([
    ["fails for the work's own lines", fix, CLEAN, { "a.py": UNCLEAN }, failed],
    [
      "fails though it commits them",
      `${fix} && git -c user.name=G -c user.email=g@example.com commit -qam Fix`,
      CLEAN,
      { "a.py": UNCLEAN },
      failed,
    ],
    ["fails for one more line than on the base", fix, UNCLEAN, { "a.py": `${UNCLEAN}import unused\n` }, failed],
    ["is noted where it does the same on the base", fix, UNCLEAN, MENDED, noted],
    ["is noted where the work only shares the file", fix, UNCLEAN, { "a.py": `${UNCLEAN}os.stop()\n` }, noted],
    ["fails where the work makes it write other lines", "cp total.txt a.py", CLEAN, MENDED, failed],
    ["is noted where it writes the time", "date > a.py", CLEAN, MENDED, noted],
    ["is nothing where it writes the same bytes", `${fix}; touch built`, CLEAN, MENDED, { state: "passed", notes: [] }],
  ])("%s", async (_, run, before, work, expected) => {
    const repository = await project(machine, {
      config: { gates: [{ name: "lint", run }] },
      files: { "a.py": before },
    });
    pushByHand(repository, (it) => it.work(work));
    expect(await collect(repository)).toMatchObject(expected);
  });
});

test("an admitted folder neither covers a tracked file nor brings back a deleted one", async () => {
  const run =
    "test -f config/local.json && test ! -e config/old.json && cat config/app.json && grep sound config/app.json";
  const files = { "config/app.json": "sound\n", "config/old.json": "{}\n" };
  const repository = await project(machine, { config: { gates: [{ name: "config", run }] }, files });
  repository.write({ "config/local.json": "{}", [SETTINGS]: '{ "gates": { "files": ["config"] } }' });
  pushByHand(repository, (it) => {
    it.git("rm", "config/old.json");
    it.work({ "config/app.json": "broken\n" });
  });
  expect(await collect(repository)).toMatchObject({
    state: "failed",
    reason: { message: expect.stringMatching(/\nbroken$/) },
  });
});

test("a receipt is good only for the gates that ran", async () => {
  const { repository, pulls } = await shippingProject(testMachine());
  pushByHand(repository, (it) => it.work(MENDED));
  const { receipt, commit } = await collected(repository, "iss-1");
  const text = readFileSync(receipt, "utf8");
  expect(text).toMatch(new RegExp(`tree ${repository.git("rev-parse", `${commit}^{tree}`)}\ngate \\w+ total\n$`));
  const config = JSON.parse(readFileSync(join(repository.root, ".abcd/cloud.json"), "utf8"));
  repository.publish({
    ".abcd/cloud.json": JSON.stringify({ ...config, gates: [GATE, { name: "lint", run: "false" }] }),
  });

  // The second is a receipt as release 0.1.0 wrote it.
  for (const stored of [text, text.replace(/tree .*/s, "")]) {
    writeFileSync(receipt, stored);
    expect((await repository.abcd(["show", "iss-1", "--json"])).json.notes).toEqual([
      expect.stringContaining("not run on it: lint."),
    ]);
    const { error } = (await repository.abcd(["ship", "iss-1", "--json"])).json;
    expect(error).toMatchObject({ code: "no-receipt", message: expect.stringContaining("passed: lint.") });
  }
  expect(await pulls()).toEqual([]);
});

test("a commit that fails on a later run loses its receipt", async () => {
  const repository = await project(machine, { config: { gates: [{ name: "env", run: "grep sound .env" }] } });
  repository.write({ ".env": "sound", [SETTINGS]: '{ "gates": { "files": [".env"] } }' });
  const { receipt } = (await repository.abcd(["preflight", "--json"])).json;
  repository.write({ ".env": "broken" });
  expect([existsSync(receipt), (await repository.abcd(["preflight"])).exitCode, existsSync(receipt)]).toEqual([
    true,
    1,
    false,
  ]);
});

test("work that passed outlasts a retry that stops: the next starts from it, and it can land", async () => {
  const repository = await project(machine);
  pushByHand(repository, (it) => it.work(MENDED));
  await collected(repository, "iss-1");
  for (const _ of [1, 2]) {
    await repository.abcd(["retry", "iss-1"]);
    expect(repository.briefs().at(-1)).toContain("starts with the earlier attempt's work");
    await (await session(repository)).handBack("stopped");
    await notifyAndWait(repository);
  }
  repository.git("merge", "collect/iss-1");
  repository.git("push");
  expect((await repository.abcd(["show", "iss-1", "--json"])).json).toMatchObject({
    state: "landed",
    notes: [expect.stringContaining("earlier attempt")],
  });
});

test("with no gates, every verb says that nothing was checked", async () => {
  const repository = await project(machine, { config: { gates: [] } });
  pushByHand(repository, (it) => it.work(MENDED));
  for (const args of [
    ["collect", "iss-1"],
    ["show", "iss-1"],
    ["wait", "iss-1"],
    ["list"],
    [],
    ["preflight"],
    ["doctor", "--gates"],
  ]) {
    const { stdout } = await repository.abcd(args);
    expect(stdout, args.join(" ")).toContain("nothing was checked");
    expect(stdout).not.toMatch(/passed the gates|gates pass|preflight passes/);
  }
});

test("a failed retry leaves the landing branch on the work that passed, until a later one passes", async () => {
  const repository = await project(machine);
  pushByHand(repository, (it) => it.work(MENDED));
  const { commit } = await collected(repository, "iss-1");
  async function retry(files) {
    await repository.abcd(["retry", "iss-1"]);
    const agent = await session(repository);
    agent.work(files);
    await agent.handBack();
    return (await notifyAndWait(repository)).json;
  }

  // Receipts are ignored files, so this removes them.
  repository.git("clean", "-xfd", ".abcd/.work.local/preflight-receipts");
  const failed = await retry({ "total.txt": "7\n" });
  expect(failed).toMatchObject({
    state: "failed",
    reason: { fix: expect.stringContaining("still has the earlier work") },
  });
  expect(repository.git("rev-parse", "collect/iss-1", failed.landing.branch)).toBe(
    `${commit}\n${failed.landing.commit}`,
  );
  const { landing } = await retry({ ...MENDED, "more.txt": "More.\n" });
  expect(repository.git("for-each-ref", "--format=%(refname:short) %(objectname)", "refs/heads/collect")).toBe(
    `${landing.branch} ${landing.commit}`,
  );
  expect(landing.branch).toBe("collect/iss-1");
});

test.each([
  ["changed", (it) => it.publish({ [issuePath("iss-1")]: issueText("iss-1", { body: "It should be 7." }) })],
  [
    "closed",
    (it) => {
      rmSync(join(it.root, issuePath("iss-1")));
      it.publish({ [issuePath("iss-1", "wontfix")]: issueText("iss-1", { wontfix_reason: "Not needed" }) });
    },
  ],
])("the row says once that an item was %s during its session", async (word, change) => {
  const repository = await project(machine);
  await send(repository);
  const agent = await session(repository);
  agent.work(MENDED);
  change(repository);
  const notes = [expect.stringContaining(`${word} since it was sent`)];
  expect((await repository.abcd(["show", "iss-1", "--json"])).json).toMatchObject({ state: "working", notes });
  await agent.handBack();
  expect((await notifyAndWait(repository)).json).toMatchObject({ state: "passed", notes });
});

test("the row says that an issue was closed during its session, and that a commit closes another", async () => {
  const { repository, github } = await shippingProject(testMachine());
  const { number } = await github.owner.api("POST", "issues", { title: "The total", body: "It is off by one." });
  await send(repository, `gh-${number}`);
  const agent = await session(repository);
  agent.work(MENDED, `Mend the total\n\nFixes #${number}. Closes #77.`);
  await github.owner.api("PATCH", `issues/${number}`, { state: "closed" });
  await agent.handBack();
  const { notes } = (await notifyAndWait(repository, `gh-${number}`)).json;
  expect(notes).toEqual(
    expect.arrayContaining([expect.stringContaining("closed since"), expect.stringMatching(/lands: #77\.$/)]),
  );
});

test("ship scans the commits that the person added", async () => {
  const { repository } = await shippingProject(testMachine());
  pushByHand(repository, (it) => it.work(MENDED));
  await collected(repository, "iss-1");
  repository.git("switch", "collect/iss-1");
  repository.commit({ "notes.txt": `${githubToken()}\n` });
  repository.commit({ "notes.txt": "Gone.\n" });
  expect(await repository.abcd(["preflight"])).toMatchObject({ exitCode: 0 });

  const { json, all } = await repository.abcd(["ship", "iss-1", "--json"]);
  expect([json.error?.code, all.includes(githubToken())]).toEqual(["push-findings", false]);
  expect(repository.originGit("branch", "--list", "collect/*")).toBe("");
});

test("a branch named collect is named as the cause, at once", async () => {
  const repository = await project(machine);
  repository.git("branch", "collect");
  pushByHand(repository, (it) => it.work(MENDED));
  expect((await collect(repository)).reason).toMatchObject({
    code: "landing-branch-blocked",
    fix: expect.stringContaining("git branch -m collect "),
  });
  expect((await repository.abcd(["doctor"])).stdout).toContain("git branch -m collect ");
});

test("preflight takes the end of a long id", async () => {
  const item = "iss-2026120111304821";
  const repository = await project(machine, { files: { [issuePath(item)]: issueText(item) } });
  repository.git("switch", "-c", `collect/${item}`);
  const commit = repository.commit(MENDED);
  repository.git("switch", "trunk");
  for (const typed of ["iss-4821", "4821"])
    expect((await repository.abcd(["preflight", typed, "--json"])).json.commit).toBe(commit);
});

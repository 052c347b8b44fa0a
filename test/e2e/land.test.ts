import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ASSISTED, issuePath, issueText, reportText } from "../support/hand-off.ts";
import { entry, morning, outcomes } from "../support/land.ts";
import { cliPath, fileMachine, PERSON, writeFiles } from "../support/scratch.ts";
import { shippingProject } from "../support/ship.ts";

const machine = fileMachine();
const subjects = (group) => group.map(({ subject }) => subject).sort();
const TWO = { "iss-1": { "one.txt": "1\n" }, "iss-2": { "two.txt": "2\n" } };

test("of nine items that pass alone, six land with one command, and the other three are each told apart", async () => {
  const repository = await morning(machine, { count: 9 });
  await repository.pass(
    {
      "iss-1": entry("One"),
      "iss-2": entry("Two"),
      "iss-3": entry("Three"),
      "iss-4": { "lib.txt": "add\ntotal\n" },
      "iss-5": { "calls/new": "sum\n" },
      "iss-6": { "line.txt": "six\n" },
      "iss-7": { "line.txt": "seven\n" },
      "iss-8": { "eight.txt": "8\n" },
      "iss-9": { "nine.txt": "9\n" },
    },
    { "iss-8": { needs: "Please decide before merging: eight or 8?" } },
  );
  repository.commitOn("iss-9", { "package.json": "{}\n" });
  repository.write({ "README.md": "Not committed.\n", "scratch.txt": "Mine.\n" });
  const tree = () => [
    repository.git("status", "--porcelain"),
    repository.git("rev-parse", "HEAD"),
    repository.git("branch", "--show-current"),
  ];
  const before = tree();

  const inbox = await repository.json();
  expect(inbox.needsYou).toMatchObject([{ subject: "iss-8", why: expect.stringContaining("eight or 8?") }]);
  expect(
    inbox.readyToLand
      .flatMap(({ subject, conflictsWith }) => conflictsWith.map((other) => `${subject} ${other}`))
      .sort(),
  ).toEqual(["iss-6 iss-7", "iss-7 iss-6"]);

  const runsBefore = repository.gateRuns();
  const plan = await repository.json("land", "--all", "--dry-run");
  expect(plan).toMatchObject({ state: "planned", branch: null, gateRuns: 0 });
  expect(outcomes(plan)).toMatchObject({ "iss-5": "stacked", "iss-7": "conflict iss-6", "iss-8": "skipped" });
  expect([repository.gateRuns(), repository.git("branch", "--list", "land/*")]).toEqual([runsBefore, ""]);

  const trunk = repository.originGit("rev-parse", "trunk");
  const offered = await repository.json("land", "--all");
  expect(offered).toMatchObject({ state: "ready", gateRuns: repository.gateRuns() - runsBefore });
  expect([repository.git("rev-parse", offered.branch), repository.originGit("rev-parse", "trunk")]).toEqual([
    offered.commit,
    trunk,
  ]);

  const landed = await repository.abcd(["land", "--all", "--push", "--json"]);
  expect(landed, landed.all).toMatchObject({
    exitCode: 1,
    json: { state: "pushed", commit: repository.originGit("rev-parse", "trunk"), gateRuns: 0, pull: null },
  });
  for (const result of [offered, landed.json])
    expect(Object.values(outcomes(result))).toEqual([
      "stacked",
      "stacked",
      "stacked",
      "stacked",
      "breaks-gates iss-4",
      "stacked",
      "conflict iss-6",
      "skipped",
      "stacked",
    ]);
  expect(landed.json.items.map(({ reason }) => reason?.message).join()).toMatch(
    /no function sum.*line\.txt.*eight or 8\?/s,
  );
  expect(repository.onTrunk("CHANGELOG.md")).toContain("### Fixed\n\n- One\n- Two\n- Three\n- An old fix\n\n## 1.0.0");
  expect(repository.originGit("log", "--format=%s by %ae", "trunk")).toContain(`A fix of my own by ${PERSON.email}`);
  expect(repository.originGit("ls-tree", "-r", "trunk")).not.toContain("cloud-reports");

  const after = await repository.json();
  expect([subjects(after.readyToLand), subjects(after.needsYou)]).toEqual([[], ["iss-5", "iss-7", "iss-8"]]);
  expect(await repository.json("show", "iss-5")).toMatchObject({
    state: "passed",
    fit: "behind",
    reason: { code: "breaks-gates" },
  });
  expect(await repository.json("show", "iss-7")).toMatchObject({ state: "passed", fit: "conflicts" });

  expect(await repository.abcd(["land", "iss-8", "--push"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("Landed 1 of 1"),
  });
  const seven = [1, 2, 3, 4, 6, 8, 9].map((number) => `iss-${number}`);
  for (const clone of [repository, machine.clone(repository.origin)])
    expect(
      Object.entries(await repository.states(clone))
        .flatMap(([item, state]) => (state === "landed" ? [item] : []))
        .sort(),
    ).toEqual(seven);
  expect(await repository.abcd(["preflight", "origin/trunk"])).toMatchObject({ exitCode: 0 });
  expect([tree(), repository.briefs()]).toEqual([before, []]);
});

test("20 sound items cost one gate run, and with a culprit among them at most nine", async () => {
  const repository = await morning(machine, { count: 21 });
  const works = Array.from({ length: 21 }, (_, index) => [
    `iss-${index + 1}`,
    index === 12 ? { "calls/new": "sum\n" } : entry(`Fix ${index + 1}`),
  ]);
  await repository.pass(Object.fromEntries(works));
  repository.moveTrunk({ "lib.txt": "add\n" });
  const items = works.map(([item]) => item);

  for (const [asked, most] of [
    [items.filter((item) => item !== "iss-13"), 1],
    [items.slice(0, 20), 9],
  ]) {
    const before = repository.gateRuns();
    const result = await repository.json("land", ...asked);
    expect(outcomes(result)).toEqual(
      Object.fromEntries(asked.map((item) => [item, item === "iss-13" ? "breaks-gates" : "stacked"])),
    );
    expect(result.gateRuns).toBe(repository.gateRuns() - before);
    expect(result.gateRuns).toBeGreaterThan(0);
    expect(result.gateRuns).toBeLessThanOrEqual(most);
  }
  expect(subjects((await repository.json()).needsYou)).toEqual(["iss-13"]);
});

test("a squash keeps authors, puts blockers first, is signed and passes the hooks, and every machine sees it landed", async () => {
  const repository = await morning(machine, {
    files: { ".gitattributes": "names.csv merge=union\n", "names.csv": "a\n" },
  });
  repository.elsewhere.git("config", "user.email", "colleague@example.com");
  await repository.pass({
    "iss-1": [{ ...entry("One"), "names.csv": "a\none\n" }, { "one.txt": "1\n" }],
    "iss-2": { ...entry("Two"), "names.csv": "a\ntwo\n" },
  });
  repository.moveTrunk({
    [issuePath("iss-1")]: issueText("iss-1", { body: "The text of iss-1.", blocked_by: ["iss-2"] }),
  });
  const [key, pushed] = [join(machine.folder, "key"), join(machine.folder, "pushed")];
  await machine.run(["ssh-keygen", "-t", "ed25519", "-N", "", "-f", key]);
  for (const setting of [
    ["gpg.format", "ssh"],
    ["user.signingKey", key],
    ["commit.gpgSign", "true"],
  ])
    repository.git("config", ...setting);
  repository.write({ ".git/hooks/pre-push": `#!/bin/sh\ncat >>'${pushed}'\n` });
  expect(await repository.abcd(["init", "--yes", "--hooks"])).toMatchObject({ exitCode: 0 });

  const base = repository.originGit("rev-parse", "trunk");
  const result = await repository.abcd(["land", "--all", "--squash", "--push", "--json"]);
  expect(result, result.all).toMatchObject({
    exitCode: 0,
    json: { state: "pushed", items: [{ item: "iss-2" }, { item: "iss-1" }] },
  });
  expect(repository.originGit("log", "--format=%s %ae %ce", `${base}..trunk`).split("\n")).toEqual(
    ["iss-1", "iss-2"].map((item) => `Do part 1 of ${item} colleague@example.com ${PERSON.email}`),
  );
  expect(repository.originGit("cat-file", "commit", "trunk")).toMatch(
    /gpgsig.*Do part 2 of iss-1\n\nAssisted-by: Test:script$/s,
  );
  expect(readFileSync(pushed, "utf8")).toContain(`${result.json.commit} refs/heads/trunk`);
  expect(repository.onTrunk("names.csv")).toBe("a\ntwo\none");
  for (const clone of [repository, machine.clone(repository.origin)])
    expect(await repository.states(clone)).toEqual({ "iss-1": "landed", "iss-2": "landed" });
  expect(await repository.abcd(["land", "iss-1", "--push", "--json"])).toMatchObject({
    exitCode: 1,
    json: { state: "nothing", items: [{ reason: { code: "already-landed" } }] },
  });
});

test("work that is built on another item's says so, and each commit lands once", async () => {
  const repository = await morning(machine);
  await repository.pass({ "iss-1": entry("One") });
  const { elsewhere } = repository;
  elsewhere.git("switch", "--detach", "HEAD^");
  elsewhere.commit({ "two.txt": "2\n" }, `Build on it${ASSISTED}`);
  elsewhere.commit({ ".abcd/work/cloud-reports/iss-2.md": reportText({ item: "iss-2" }) }, "Report");
  elsewhere.git("push", "origin", "HEAD:refs/heads/fake/abcd-wip/iss-2");
  repository.moveTrunk({ "other.txt": "\n" });
  expect((await repository.json("collect", "iss-2")).notes.join()).toContain("shares commits with the work on iss-1");
  repository.moveTrunk({ "more.txt": "\n" });
  expect((await repository.json("land", "--all", "--push")).state).toBe("pushed");
  expect(repository.originGit("log", "--format=%s", "trunk").match(/^(Do part|Build).*/gm)).toEqual([
    "Build on it",
    "Do part 1 of iss-1",
  ]);
});

test("a stack that git gc has removed is built again", async () => {
  const repository = await morning(machine);
  await repository.pass(TWO);
  const { branch, commit } = await repository.json("land", "--all");
  repository.git("branch", "-D", branch);
  repository.git("gc", "--prune=now");
  expect(() => repository.git("cat-file", "-e", commit)).toThrow();
  expect(await repository.json("land", "--all", "--push")).toMatchObject({ state: "pushed", commit });
});

test("a red base blames no item, and a gate that fails once blames none either", async () => {
  const flake = join(machine.folder, "flake");
  const repository = await morning(machine, { before: `! rm '${flake}' 2>/dev/null || exit 1` });
  await repository.pass(TWO);
  writeFiles(machine.folder, { flake: "" });
  expect(await repository.json("land", "--all")).toMatchObject({
    state: "ready",
    gateRuns: 2,
    notes: [expect.stringContaining("flaky")],
  });

  repository.moveTrunk({ "broken-base": "" });
  const red = await repository.abcd(["land", "--all", "--push", "--json"]);
  expect(red).toMatchObject({
    exitCode: 1,
    json: {
      state: "nothing",
      branch: null,
      reason: { code: "land-base-red", message: expect.stringContaining("broken-base") },
    },
  });
  expect(outcomes(red.json)).toEqual({ "iss-1": "skipped", "iss-2": "skipped" });
  expect(subjects((await repository.json()).readyToLand)).toEqual(["iss-1", "iss-2"]);
});

test("when origin moves under the push, the work is stacked and checked again, a bounded number of times", async () => {
  const moves = join(machine.folder, "moves");
  const repository = await morning(machine);
  await repository.pass(TWO);
  const move = `git fetch -q && git switch -q --detach origin/trunk && echo >>moved.txt && git add -A && git commit -qm Move && git push -q origin HEAD:trunk`;
  repository.write({
    ".git/hooks/pre-push": `#!/bin/sh\ntest -s '${moves}' || exit 0\nsed -i 1d '${moves}'\ncd '${repository.elsewhere.root}' && ${move}\n`,
  });

  writeFiles(machine.folder, { moves: "1\n2\n3\n4\n5\n" });
  expect(await repository.abcd(["land", "--all", "--push", "--json"])).toMatchObject({
    exitCode: 1,
    json: { state: "ready", gateRuns: 4, reason: { code: "land-origin-busy" } },
  });
  expect(await repository.json("land", "--all", "--push")).toMatchObject({ state: "pushed", gateRuns: 2 });
  expect(repository.originGit("log", "--format=%s", "-7", "trunk").split("\n")).toEqual([
    "Do part 1 of iss-2",
    "Do part 1 of iss-1",
    ...Array(5).fill("Move"),
  ]);
});

test("a protected branch names --pull-request, which opens one pull request that closes each issue", async () => {
  const repository = await morning(machine, { make: shippingProject });
  const { github, pulls } = repository.forge;
  const [number, unwanted] = [await github.owner.issue("The total is wrong"), await github.owner.issue("Never mind")];
  await repository.pass(
    { "iss-1": entry("One"), [`gh-${number}`]: entry("Two"), [`gh-${unwanted}`]: entry("Three") },
    { "iss-1": { did: "Ask @owner. Closes #99" } },
  );
  await github.owner.api("PATCH", `issues/${unwanted}`, { state: "closed", state_reason: "not_planned" });
  writeFiles(repository.origin, {
    "hooks/update":
      '#!/bin/sh\ntest "$1" != refs/heads/trunk || { echo "GH006: Protected branch update failed"; exit 1; }\n',
  });

  const refused = await repository.abcd(["land", "--all", "--push", "--json"]);
  expect(refused, refused.all).toMatchObject({
    exitCode: 1,
    json: { state: "ready", reason: { code: "land-protected", message: expect.stringContaining("GH006") } },
  });
  const [, command] = /`abcd (.*--pull-request)`/.exec(refused.json.reason.fix);
  const opened = await repository.json(...command.split(" "));
  expect(opened).toMatchObject({ state: "opened", gateRuns: 0, pull: { url: expect.any(String) } });
  expect(await repository.json("land", "--all", "--squash", "--pull-request")).toMatchObject({
    state: "opened",
    pull: opened.pull,
    items: opened.items,
  });
  expect((await repository.json()).readyToLand[0].next).toBe(`Review and merge ${opened.pull.url}.`);

  const [pull, ...more] = await pulls();
  expect([pull.head.ref, pull.draft, more]).toEqual([refused.json.branch, false, []]);
  expect(pull.body).toContain(`The work of gh-${number}.\n\n- Its tests were not tried`);
  expect(pull.body.match(/Closes #\d+|@owner/g)).toEqual([`Closes #${number}`]);
  expect(repository.originGit("log", "--format=%B", pull.head.ref)).toContain(
    `Assisted-by: Test:script\nCloses: #${number}\n`,
  );

  const squash = repository.originGit("commit-tree", "-p", "trunk", "-m", "Squash", `${pull.head.ref}^{tree}`);
  repository.originGit("update-ref", "refs/heads/trunk", squash);
  expect(await repository.states()).toEqual({
    "iss-1": "landed",
    [`gh-${number}`]: "landed",
    [`gh-${unwanted}`]: "passed",
  });
  expect(await repository.json()).toMatchObject({ readyToLand: [], needsYou: [] });
});

test("two lands at once, or one that is killed around its push, land each item once", async () => {
  const repository = await morning(machine, { count: 4 });
  await repository.pass({ ...TWO, "iss-3": entry("Three"), "iss-4": entry("Four") });
  const both = await Promise.all([1, 2].map(() => repository.json("land", "iss-1", "iss-2", "--push")));
  expect(both.map(({ state }) => state).sort()).toEqual(["nothing", "pushed"]);

  const pid = join(machine.folder, "land.pid");
  const kill = `#!/bin/sh\ntest -e '${pid}' || exit 0\nkill -9 "$(cat '${pid}')"\nrm '${pid}'\n`;
  for (const [item, hook, text] of [
    ["iss-3", join(repository.root, ".git/hooks/pre-push"), `${kill}exit 1\n`],
    ["iss-4", join(repository.origin, "hooks/post-receive"), kill],
  ]) {
    writeFiles("/", { [hook]: text });
    const killed = await machine.run(
      ["sh", "-c", `echo $$ >'${pid}'; exec "$@"`, "sh", process.execPath, cliPath, "land", item, "--push"],
      { cwd: repository.root },
    );
    expect([killed.signal, existsSync(pid)]).toEqual(["SIGKILL", false]);
    expect((await repository.json()).needsYou).toMatchObject([
      { subject: "the land", next: `Run \`abcd land ${item} --push\`.` },
    ]);
    await repository.json("land", item, "--push");
    rmSync(hook);
  }
  expect(repository.originGit("log", "--format=%s", "trunk").match(/Do part.*/g)).toEqual(
    [4, 3, 2, 1].map((number) => `Do part 1 of iss-${number}`),
  );
  expect(await repository.json()).toMatchObject({ readyToLand: [], needsYou: [], working: [] });
});

test("the agent's commits keep every rule of collect on their way, and the person's are scanned", async () => {
  const repository = await morning(machine, { count: 5, files: { "tools/run.sh": "one\ntwo\nthree\nfour\n" } });
  await repository.pass({
    ...TWO,
    "iss-3": { "tools/run.sh": "one\ntwo\nthree\nevil\n" },
    "iss-4": { "Notes.txt": "4\n" },
    "iss-5": { "notes.txt": "5\n" },
  });
  repository.commitOn("iss-1", { "key.txt": `token = "ghp_${"aB3dE5gH7jK9mN1pQ2sT4vW6yZ8bC0eF2hJ4"}"\n` });
  repository.git("branch", "-f", "collect/iss-2", "origin/fake/abcd-wip/iss-2");
  repository.write({ "scripts/.keep": "" });
  repository.git("mv", "tools/run.sh", "scripts/run.sh");
  repository.publish();

  const { items } = await repository.json("land", "--all", "--dry-run");
  expect(items.map(({ reason }) => reason?.code)).toEqual([
    "secret-on-branch",
    "forbidden-path",
    "tooling-changed",
    undefined,
    "land-conflict",
  ]);
  expect(items[4].with).toEqual(["iss-4"]);
  for (const words of [["land"], ["land", "iss-1", "--all"], ["land", "--all", "--push", "--pull-request"]])
    expect((await repository.abcd(words)).exitCode).toBe(2);
  expect(await repository.json("land", "--all", "--pull-request")).toMatchObject({ error: { code: "no-forge" } });
});

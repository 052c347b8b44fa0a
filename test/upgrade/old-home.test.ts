import { readFileSync } from "node:fs";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { isAlive } from "../support/hand-off.ts";
import { ADVISORY } from "../support/leaks.ts";
import { lostFields } from "./json-fields.ts";
import { answer, briefsOf, MachineWithBuild } from "./machine.ts";
import {
  DRAINED,
  EMBARGOED,
  finishSession,
  IN_REVIEW,
  leaveWorkUnfinished,
  PASSED,
  reviewByBot,
  WAITING,
} from "./old-home.ts";
import { BUILD_TIMEOUT_MS, buildOf, RELEASES, TODAY } from "./releases.ts";

const SENT = [WAITING, PASSED, IN_REVIEW, ...DRAINED];
/** Verbs that change nothing, so both builds describe the same home. The first has no verb: the return list. */
const LOOKS = [
  [],
  ["list"],
  ...[WAITING, PASSED, IN_REVIEW].map((item) => ["show", item]),
  ["drain", "status"],
  ["drain", "--dry-run"],
  ["checklist", "show"],
  ["server", "status"],
];

// The tests of a release share one home, and run in order.
describe.each(RELEASES)("in a home that $version left", (release) => {
  const home = {};
  const [before, after] = [new Map(), new Map()];
  const abcd = (...args) => answer(home.repository, args);
  const comments = (pull) => home.machine.github.owner.api("GET", `issues/${pull}/comments`);
  const landedFile = (item) => home.repository.git("show", `collect/${item}:work-${item}.txt`);

  async function lookInto(answers) {
    for (const args of LOOKS) answers.set(args.join(" "), await abcd(...args));
  }

  beforeAll(async () => {
    const machine = new MachineWithBuild(await buildOf(release));
    home.machine = machine;
    expect((await machine.abcd(["--version"])).stdout).toBe(release.version);
    home.repository = await leaveWorkUnfinished(machine);
    await lookInto(before);
    machine.build = TODAY;
    await lookInto(after);
  }, BUILD_TIMEOUT_MS);
  afterAll(() => home.machine?.dispose());

  test("today's worker takes the place of the old one", async () => {
    const { workerPid } = before.get("server status");
    await expect.poll(() => isAlive(workerPid)).toBe(false);
    expect(isAlive(after.get("server status").workerPid)).toBe(true);
  });

  test("both builds show the same unfinished work, and no JSON field is lost", () => {
    for (const answers of [before, after]) {
      expect(Object.fromEntries(answers)).toMatchObject({
        [`show ${WAITING}`]: { state: "working" },
        [`show ${PASSED}`]: { state: "passed" },
        [`show ${IN_REVIEW}`]: { ship: { state: "reviewing", reviews: [{ result: "waiting" }] } },
        "drain status": { state: "paused" },
      });
    }
    expect(lostFields(before, after)).toEqual([]);
  });

  test("the checklist opens whole, and can be changed", async () => {
    const { items } = before.get("checklist show");
    expect(items).toHaveLength(2);
    expect(after.get("checklist show")).toMatchObject(before.get("checklist show"));
    await abcd("checklist", "add", "Upgrade", "--id", "upgrade");
    expect((await abcd("checklist", "show")).items).toMatchObject([...items, { id: "upgrade" }]);
  });

  test("the embargo still refuses, from its store alone", async () => {
    const { machine, repository } = home;
    machine.github.route("GET", "security-advisories", { body: [] });
    const sent = await answer(repository, ["send", EMBARGOED], { exitCode: 1 });
    expect((sent.reason ?? sent.error).code).toBe("embargoed");
    const check = (input, exitCode) => answer(repository, ["embargo", "check", "--file", "-"], { input, exitCode });
    await check("Nothing private.", 0);
    expect((await check(ADVISORY.title, 1)).findings).toHaveLength(1);
  });

  test("the waiting hand-off is not sent again, and passes on a report from the old committed bundle", async () => {
    const { repository } = home;
    const committed = repository.originGit("show", "trunk:scripts/cloud/abcd.mjs");
    expect(
      committed === readFileSync((await buildOf(release)).bundle, "utf8").trimEnd(),
      "the bundle is the release's",
    ).toBe(true);
    const { attempt } = before.get(`show ${WAITING}`);
    expect(await abcd("send", WAITING)).toMatchObject({ state: "working", attempt });

    await finishSession(repository, WAITING);
    expect(await abcd("wait", WAITING)).toMatchObject({ state: "passed", attempt });
    expect(landedFile(WAITING)).toBe(WAITING);
  });

  test("the ship gets its review and ends ready, with one pull request and one trigger", async () => {
    const { machine, repository } = home;
    const { commit, pull } = before.get(`show ${IN_REVIEW}`).ship;
    // Held until the verb follows the ship, since a verb that came after its end would start another.
    const following = machine.run([process.execPath, TODAY.cli, "ship", IN_REVIEW, "--json"], {
      cwd: repository.root,
    });
    onTestFinished(() => void following.kill());
    let said = "";
    following.stderr.on("data", (chunk) => {
      said += chunk;
    });
    await expect.poll(() => said).toContain(pull.url);
    reviewByBot(machine.github, pull.number, commit);
    const { exitCode, stdout, all } = await following;
    expect(exitCode, all).toBe(0);
    expect(JSON.parse(stdout)).toMatchObject({ state: "ready", commit, reviews: [{ result: "clean" }] });
    expect(await machine.github.owner.api("GET", "pulls?state=all")).toMatchObject([
      { number: pull.number, draft: false },
    ]);
    expect(await comments(pull.number)).toMatchObject([{ body: expect.stringMatching(/^@greptileai/) }]);
  });

  test("the drain resumes and finishes", async () => {
    const { repository } = home;
    expect(briefsOf(repository, DRAINED[1])).toEqual([]);
    await abcd("drain", "resume");
    for (const item of DRAINED) await finishSession(repository, item);
    const { state, issues } = await abcd("drain", "status", "--wait");
    expect(state).toBe("finished");
    expect(issues.filter(({ result }) => result === "passed").map(({ id }) => id)).toEqual(DRAINED);
    expect(DRAINED.map(landedFile)).toEqual(DRAINED);
  });

  test("the passed work ships on its old receipt, and lands", async () => {
    const { repository } = home;
    const { commit } = before.get(`show ${PASSED}`).landing;
    repository.write({ ".abcd/.work.local/settings.json": JSON.stringify({ review: { bots: { greptile: false } } }) });
    expect(await abcd("ship", PASSED)).toMatchObject({ state: "ready", commit, pull: { isDraft: false } });
    expect(repository.originGit("rev-parse", `collect/${PASSED}`)).toBe(commit);
    repository.git("merge", "--ff-only", `collect/${PASSED}`);
    repository.git("push");
    expect((await abcd("show", PASSED)).state).toBe("landed");
  });

  test("each item was launched once, and none is still reserved", async () => {
    const { repository } = home;
    expect(SENT.map((item) => briefsOf(repository, item).length)).toEqual(SENT.map(() => 1));
    expect(repository.briefs()).toHaveLength(SENT.length);
    const lastActs = () => repository.originGit("for-each-ref", "--format=%(subject)", "refs/heads/abcd-reserved/");
    await expect.poll(() => lastActs().split("\n")).toEqual(SENT.map(() => expect.stringContaining("released")));
  });
});

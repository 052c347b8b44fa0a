import { readFileSync } from "node:fs";
import { join } from "node:path";
import { issuePath, issueText } from "../support/hand-off.ts";
import { PATIENTLY } from "./person.ts";

// A story is what the person types. `steps` names each activity that it runs, with the fewest programs that the
// activity starts: a fault "during" it comes just after one of those. `endsWith` is the reason that it ends with
// when no fault is injected.

const SENDING = { check: 12, reserve: 10, launch: 12 };
const CHECKING = { collect: 25, preflight: 6 };
const ENDING = { release: 10, tellPerson: 1 };
const MOST_RESTARTS = 10;

async function sendAndWait(person, item) {
  await person.start("send", item);
  return person.look("wait", item);
}

export const STORIES = {
  "hand-off": {
    steps: { ...SENDING, readReport: 8, ...CHECKING, ...ENDING },
    tell: (person, [item]) => sendAndWait(person, item),
  },

  collect: {
    config: { collect: "manual" },
    steps: { readReport: 8, adopt: 6, ...CHECKING },
    async tell(person, [item]) {
      await sendAndWait(person, item);
      await person.start("collect", item);
    },
  },

  "second attempt": {
    config: { maxAttempts: 2 },
    breaksFirst: true,
    launchesEach: 2,
    steps: { launch: 12, preflight: 6, release: 10, nextAttempt: 4 },
    tell: (person, [item]) => sendAndWait(person, item),
  },

  silence: {
    config: { deadlines: { report: "3s" } },
    isSilent: true,
    endsWith: "no-report",
    steps: { reserve: 10, launch: 12, endSession: 3, ...ENDING },
    tell: (person, [item]) => sendAndWait(person, item),
  },

  drain: {
    items: ["iss-1", "iss-2"],
    steps: { nextIssue: 30, ...SENDING, collect: 25, release: 10, closeDrain: 0 },
    async tell(person) {
      await person.start("drain", "--parallel", "2");
      let { json } = await person.look("drain", "status", "--wait");
      for (let resumes = 0; json.state === "paused" && resumes < MOST_RESTARTS; resumes++)
        ({ json } = await person.look("drain", "resume", "--wait"));
    },
  },

  ship: {
    needsGithub: true,
    files: { "greptile.json": "{}" },
    config: { deadlines: { review: "1s" }, review: { reviewers: [{ name: "second", run: "echo No findings." }] } },
    steps: {
      checkShip: 12,
      reserve: 8,
      readPush: 0,
      openPull: 6,
      askBot: 3,
      readBot: 3,
      review: 3,
      markPullReady: 4,
      release: 8,
    },
    async tell(person, [item], world) {
      world.handBack(item, "by-hand");
      await person.start("collect", item);
      for (let ships = 0; ships < MOST_RESTARTS; ships++) {
        const { json } = await person.start("ship", item, "--early-push");
        if (json.state === "ready") return;
        const { code } = json.error ?? json.reason;
        if (code === "issue-closed")
          await world.github.owner.api("PATCH", `issues/${item.slice(3)}`, { state: "open" });
        // A new clone has nothing to ship yet.
        if (["no-landing-branch", "no-receipt"].includes(code)) await person.start("collect", item);
      }
      throw new Error("The pull request never became ready.");
    },
    async check({ github, elsewhere, items: [item] }, expect) {
      const pulls = await github.owner.api("GET", "pulls?state=all");
      expect(pulls, "pull requests").toMatchObject([{ state: "open", draft: false, head: { ref: `collect/${item}` } }]);
      expect(elsewhere.originGit("show", `collect/${item}:work-${item}.txt`)).toBe("by-hand");
      const comments = await github.owner.api("GET", `issues/${pulls[0].number}/comments`);
      const triggers = comments.map(({ body }) => body).filter((body) => body.startsWith("@greptileai"));
      expect(triggers.length, "triggers").toBeGreaterThan(0);
      expect(triggers, "triggers for one head").toEqual([...new Set(triggers)]);
    },
  },

  land: {
    // Its gate notes each tree that passes, outside its clone.
    config: { sandbox: "off" },
    notesPasses: true,
    files: { [issuePath("iss-3")]: issueText("iss-3") },
    items: ["iss-1", "iss-2"],
    steps: { planLand: 20, stackItems: 8, checkStack: 8, offerStack: 4, readStackPush: 0, announceLanded: 6 },
    async tell(person, items, world) {
      for (const item of [...items, "iss-3"]) world.handBack(item, "by-hand");
      await person.start("collect", ...items, "iss-3");
      world.commitOwnFix(items[0]);
      await person.start("preflight", items[0]);
      // From now on iss-3, which has passed, breaks the gate.
      world.push("trunk", { "bars-work-iss-3.txt": "\n" });
      for (let lands = 0; lands < MOST_RESTARTS; lands++) {
        const { json: rows } = await person.start("list");
        const left = items
          .map((item) => ({ item, ...rows.find((row) => row.item === item) }))
          .filter(({ state }) => state !== "landed");
        if (left.length === 0) return;
        for (const { item, state, reason } of left)
          if (state !== "passed" || reason) await person.start("collect", item);
        await person.start("land", ...left.map(({ item }) => item), ...(lands === 0 ? ["iss-3"] : []), "--push");
      }
      throw new Error("The work never landed.");
    },
    check({ elsewhere, items, ownFix }, expect) {
      const files = elsewhere.originGit("ls-tree", "--name-only", "trunk").split("\n");
      const wanted = [...items.map((item) => `work-${item}.txt`), ...(ownFix ? [ownFix] : [])];
      expect(files, "what has landed").toEqual(expect.arrayContaining(wanted));
      expect(files).not.toContain("work-iss-3.txt");
      expect(elsewhere.originGit("rev-parse", "trunk@{1}"), "the default branch's log of moves").toBeTruthy();
      const empty =
        elsewhere.originGit("rev-list", "--count", "trunk") -
        elsewhere.originGit("rev-list", "--count", "trunk", "--", ".");
      expect(empty, "commits that add nothing").toBe(0);
    },
  },

  salvage: {
    writesNoReport: true,
    collectFlags: ["--salvage"],
    steps: { adopt: 6, ...CHECKING, tellPerson: 1 },
    async tell(person, [item], world) {
      world.handBack(item, "by-hand");
      await person.start("collect", item, "--salvage");
    },
  },

  "scheduled drain": {
    items: ["iss-1", "iss-2"],
    scripts: { status: "echo state=running; echo usd=1" },
    endsWith: "budget-spent",
    steps: { beginRun: 12, nextIssue: 30, launch: 12, release: 10, closeDrain: 0 },
    async tell(person, _items, world) {
      await person.start("drain", "--schedule", "* * * * *", "--budget", "1.5", "--parallel", "2");
      const state = async () => (await person.look("drain", "status")).json.state;
      await person.expect.poll(state, { ...PATIENTLY, interval: 5000 }).not.toBe("scheduled");
      await person.look("drain", "unschedule");
      let { json } = await person.look("drain", "status", "--wait");
      // To resume after a session whose cost could not be read would be to allow another.
      for (let resumes = 0; json.state === "paused" && resumes < MOST_RESTARTS; resumes++)
        ({ json } = await person.look("drain", world.launches().length > 0 ? "stop" : "resume", "--wait"));
    },
    check(world, expect, injected) {
      const canPreventIt = injected.some(({ kind }) => kind === "close-item" || kind === "delete-checkout");
      expect(canPreventIt ? [0, 1] : [1], "sessions of 1 dollar, in a budget of 1.50").toContain(
        world.launches().length,
      );
    },
  },

  sync: {
    onlyFaults: /^(kill-|stale-|origin-|full-disk)/,
    steps: { sync: 20 },
    async tell(person, [item], world) {
      await sendAndWait(person, item);
      await person.start("checklist", "add", "Mend PROJ-7");
      await person.start("sync", "init", world.notes);
      for (let syncs = 0; syncs < MOST_RESTARTS; syncs++) {
        if ((await person.start("sync")).json.status === "ok" && world.armedTraps().length === 0) return;
        await person.start("checklist", "add", `Step ${syncs} of PROJ-7`);
      }
      throw new Error("The sync never became ok.");
    },
    async check(world, expect) {
      const pushed = (name) => world.outside.git(world.notes, "grep", "-h", "", "abcd-sync", "--", `*/${name}`);
      const own = JSON.parse(readFileSync(join(world.checkout.root, ".abcd/.work.local/checklist.json"), "utf8"));
      expect(JSON.parse(pushed("checklist.json")), "the pushed checklist").toEqual(own);
      expect(JSON.parse(pushed("hand-offs.json")).attempts).toMatchObject([{ item: world.items[0], hasPassed: true }]);
    },
  },

  renewal: {
    leaseMs: 4000,
    // A new clone cannot renew the claim of the one that was deleted. The work must come back all the same.
    isSessionDone: (world) => world.renewals() >= 3 || world.clones > 1,
    steps: { renew: 8, readReport: 8, release: 10 },
    tell: (person, [item]) => sendAndWait(person, item),
    check({ elsewhere, clones, items: [item] }, expect) {
      const acts = elsewhere.originGit("log", "--format=%s", `abcd-reserved/${item}`).split("\n");
      const claims = acts.filter((subject) => subject.startsWith("abcd reservation:"));
      expect(claims.length, "the claim and its renewals").toBeGreaterThanOrEqual(clones > 1 ? 1 : 4);
    },
  },

  "moved checkout": {
    isSessionDone: (world) => world.hasMoved,
    steps: { readReport: 8, ...CHECKING, ...ENDING },
    async tell(person, [item], world) {
      await person.start("send", item);
      await person.calm();
      world.moveCheckout();
      await person.look("wait", item);
    },
  },
};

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
    items: ["iss-1", "iss-2"],
    steps: { planLand: 20, stackItems: 8, checkStack: 8, offerStack: 4, readStackPush: 0, announceLanded: 6 },
    async tell(person, items, world) {
      for (const item of items) world.handBack(item, "by-hand");
      for (let lands = 0; lands < MOST_RESTARTS; lands++) {
        const { json: rows } = await person.start("list");
        const left = items
          .map((item) => ({ item, ...rows.find((row) => row.item === item) }))
          .filter(({ state }) => state !== "landed");
        if (left.length === 0) return;
        for (const { item, state, reason } of left)
          if (state !== "passed" || reason) await person.start("collect", item);
        await person.start("land", ...left.map(({ item }) => item), "--push");
      }
      throw new Error("The work never landed.");
    },
    check({ elsewhere, items }, expect) {
      const added = elsewhere
        .originGit("log", "--format=", "--name-only", "trunk")
        .match(/^work-.*|.*cloud-reports.*/gm);
      expect(added.sort(), "what has landed").toEqual(items.map((item) => `work-${item}.txt`));
      const empty =
        elsewhere.originGit("rev-list", "--count", "trunk") -
        elsewhere.originGit("rev-list", "--count", "trunk", "--", ".");
      expect(empty, "commits that add nothing").toBe(0);
    },
  },
};

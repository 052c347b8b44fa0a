import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ASSISTED, issuePath, issueText, project, reportText } from "./hand-off.ts";
import { cliPath } from "./scratch.ts";

export const CHANGELOG =
  "# Changelog\n\n## Unreleased\n\n### Fixed\n\n- An old fix\n\n## 1.0.0\n\n- The first release\n";

/** An edit that adds a line at the top of the changelog's fixes. */
export const entry = (text) => ({ "CHANGELOG.md": (old) => old.replace("### Fixed\n\n", `### Fixed\n\n- ${text}\n`) });

/** It fails where a file in calls/ names a function that lib.txt lacks, and where there is a file broken-*. */
const CHECK =
  'for name in $(cat calls/*); do grep -qx "$name" lib.txt || { echo "no function $name"; exit 1; }; done; ! ls broken-* 2>/dev/null';

/** A project with `count` open items and a green default branch, whose gate counts its runs. `before` is shell text that runs first. */
export async function morning(machine, { count = 2, files = {}, config = {}, before = ":", make = project } = {}) {
  const counter = join(machine.folder, `gate-runs-${++machine.count}`);
  const records = Array.from({ length: count }, (_, index) => `iss-${index + 1}`).map((id) => [
    issuePath(id),
    issueText(id, { body: `The text of ${id}.` }),
  ]);
  const made = await make(machine, {
    config: { sandbox: "off", gates: [{ name: "calls", run: `echo >>'${counter}'; ${before}; ${CHECK}` }], ...config },
    files: {
      "CHANGELOG.md": CHANGELOG,
      "lib.txt": "add\nsum\n",
      "calls/main": "add\n",
      "line.txt": "old\n",
      ...Object.fromEntries(records),
      ...files,
    },
  });
  const repository = made.repository ?? made;
  const elsewhere = machine.clone(repository.origin);
  const change = (edits) =>
    Object.fromEntries(
      Object.entries(edits).map(([path, edit]) => [
        path,
        typeof edit === "function" ? edit(readFileSync(join(elsewhere.root, path), "utf8")) : edit,
      ]),
    );

  return Object.assign(repository, {
    forge: made,
    elsewhere,
    gateRuns: () => (existsSync(counter) ? readFileSync(counter, "utf8").length : 0),
    json: async (...args) => (await repository.abcd([...args, "--json"])).json,
    states: async (clone = repository) =>
      Object.fromEntries((await clone.abcd(["list", "--json"])).json.map(({ item, state }) => [item, state])),
    onTrunk: (path) => repository.originGit("show", `trunk:${path}`),

    /** Pushes an item's work, a commit for each set of edits, as a session would. The last also resolves its record. */
    handBack(item, edits, { needs = "Nothing.", did = `The work of ${item}.` } = {}) {
      elsewhere.git("fetch", "--prune");
      elsewhere.git("switch", "--detach", "origin/trunk");
      const commits = [edits].flat();
      for (const [index, each] of commits.entries()) {
        if (index === commits.length - 1 && existsSync(join(elsewhere.root, issuePath(item)))) {
          elsewhere.write({
            [issuePath(item, "resolved")]: readFileSync(join(elsewhere.root, issuePath(item)), "utf8"),
          });
          elsewhere.git("rm", "-q", issuePath(item));
        }
        elsewhere.commit(change(each), `Do part ${index + 1} of ${item}${ASSISTED}`);
      }
      const report = `${reportText({ item, did })}\n## What it needs from the person\n\n${needs}\n`;
      elsewhere.commit({ [`.abcd/work/cloud-reports/${item}.md`]: report }, "Report");
      elsewhere.git("push", "origin", `HEAD:refs/heads/fake/abcd-wip/${item}`);
    },

    /** Hands back and collects each item's work, and expects it all to pass. */
    async pass(works, reports = {}) {
      for (const [item, edits] of Object.entries(works)) repository.handBack(item, edits, reports[item]);
      const collected = await repository.abcd(["collect", ...Object.keys(works), "--json"]);
      expect(
        [collected.json].flat().map(({ state }) => state),
        collected.all,
      ).toEqual(Object.keys(works).map(() => "passed"));
    },

    /** Someone else moves the default branch. */
    moveTrunk(edits) {
      elsewhere.git("fetch");
      elsewhere.git("switch", "--detach", "origin/trunk");
      elsewhere.commit(change(edits));
      elsewhere.git("push", "origin", "HEAD:trunk");
    },

    /** The person commits on a landing branch, with no trailer, and goes back to where they were. */
    commitOn(item, edits, message = "A fix of my own") {
      repository.git("switch", `collect/${item}`);
      const commit = repository.commit(edits, message);
      repository.git("switch", "trunk");
      return commit;
    },
  });
}

/** Each item's outcome, followed by its partners. */
export function outcomes({ items }) {
  return Object.fromEntries(items.map((each) => [each.item, [each.outcome, ...each.with].join(" ")]));
}

/** Runs a verb on a terminal. `type` waits until the screen has gained a text, and then presses keys. */
export function inTerminal(repository, args, env = {}) {
  const command = [process.execPath, cliPath, ...args].map((word) => `'${word}'`).join(" ");
  const running = repository.machine.run(["script", "-qec", command, "/dev/null"], {
    cwd: repository.root,
    input: undefined,
    env,
  });
  let [screen, read] = ["", 0];
  running.stdout.on("data", (chunk) => {
    screen += chunk;
  });
  return {
    async type(awaited, keys) {
      await expect.poll(() => screen.slice(read)).toContain(awaited);
      const shown = screen.slice(read);
      read = screen.length;
      running.stdin.write(keys);
      return shown;
    },
    ended: () => running,
  };
}

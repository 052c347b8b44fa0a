import { expect, vi } from "vitest";
import { session } from "../support/hand-off.ts";
import { ADVISORY } from "../support/leaks.ts";
import { GREPTILE, greptileSummary } from "../support/ship.ts";
import { answer, briefsOf } from "./machine.ts";

export const WAITING = "iss-1";
export const PASSED = "iss-2";
export const IN_REVIEW = "iss-3";
export const EMBARGOED = "iss-4";
/** The drain has launched the first, and was paused before the second. */
export const DRAINED = ["iss-5", "iss-6"];

const ISSUES = {
  [WAITING]: {},
  [PASSED]: {},
  [IN_REVIEW]: {},
  [EMBARGOED]: { body: `See ${ADVISORY.ghsa_id}.` },
  ...Object.fromEntries(DRAINED.map((item) => [item, { remedy: "Start at zero" }])),
};

/** The home is made in a hook, where `expect.poll` does not work. */
function until(check) {
  return vi.waitFor(check, { timeout: 120_000, interval: 100 });
}

/** Plays the item's session with the bundle that is committed on origin. */
export async function finishSession(repository, item) {
  await until(() => expect(briefsOf(repository, item)).toHaveLength(1));
  const clone = await session(repository, briefsOf(repository, item)[0]);
  clone.work({ [`work-${item}.txt`]: `${item}\n` });
  const handedBack = await clone.handBack();
  expect(handedBack.exitCode, handedBack.all).toBe(0);
}

/** From now on, the bot has reviewed this commit in that pull request. */
export function reviewByBot(github, pull, commit) {
  const updated_at = new Date(Date.now() + 1000).toISOString().replace(/\.\d+/, "");
  const user = { login: GREPTILE, type: "Bot" };
  const review = { id: 1, user, html_url: "", body: greptileSummary(commit), updated_at };
  github.route("GET", `issues/${pull}/comments`, async (_request, forward) => ({
    body: [...(await forward()).body, review],
  }));
}

/** Leaves one of each kind of unfinished work in the machine's home, with its server and worker running. */
export async function leaveWorkUnfinished(machine) {
  const repository = await machine.project(ISSUES, {
    gates: [{ name: "work", run: "ls work-*.txt" }],
    deadlines: { review: "1h" },
  });
  const abcd = (...args) => answer(repository, args);
  await abcd("embargo", "intake");
  await abcd("send", WAITING, PASSED, IN_REVIEW);
  for (const item of [PASSED, IN_REVIEW]) await finishSession(repository, item);
  for (const item of [PASSED, IN_REVIEW]) await abcd("wait", item);
  await leaveShipInReview(repository);

  await abcd("drain");
  await until(() => expect(briefsOf(repository, DRAINED[0])).toHaveLength(1));
  await abcd("drain", "pause");
  await until(async () => expect((await abcd("show", DRAINED[0])).state).toBe("working"));

  const waiting = ["--waits-on", "pr:1", "--next-look", "2h", "--trigger", "it is reviewed", "--act", "tag it"];
  const credential = ["--credential-kind", "forge-token", "--credential-scope", "releases"];
  await abcd(
    "checklist",
    "add",
    "Publish the café's release",
    ...waiting,
    ...credential,
    "--credential-expiry",
    "none",
  );
  await abcd("checklist", "add", "Tell the owner", "--id", "tell", "--refs", WAITING);
  await abcd("checklist", "done", "tell");
  return repository;
}

/** The person stops watching once the bot has been asked. */
async function leaveShipInReview({ machine, root }) {
  const watching = machine.run([process.execPath, machine.build.cli, "ship", IN_REVIEW], { cwd: root });
  const isTrigger = ({ method, path, status }) => method === "POST" && path.endsWith("/comments") && status === 201;
  try {
    await until(() => expect(machine.github.requests.some(isTrigger), "the bot was asked").toBe(true));
  } finally {
    watching.kill("SIGINT");
    await watching;
  }
}

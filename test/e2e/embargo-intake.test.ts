import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { REPO, testGithub } from "../support/github.ts";
import { ADVISORY, embargoState, ghsa, writeStore } from "../support/leaks.ts";
import { testMachine } from "../support/scratch.ts";

const DRAFT = { ghsa_id: ADVISORY.ghsa_id, summary: ADVISORY.title, cve_id: null, state: "draft", published_at: null };
const OLD = { ...DRAFT, ghsa_id: ghsa("pppp-2222-3333"), summary: "An old fault, long public", state: "published" };

/** The emulator has no security advisories, so a route answers in the shape that GitHub documents. */
async function setUp(advisories) {
  const repository = testMachine().repository();
  const github = await testGithub();
  github.adopt(repository);
  github.route("GET", "security-advisories", ({ query }) => ({
    body: advisories.filter(({ state }) => state === query.state),
  }));
  return { repository, github, intake: () => repository.abcd(["embargo", "intake"]) };
}

test("intake embargoes a draft until it is published, and says nothing of it", async () => {
  const advisories = [{ ...DRAFT }, OLD];
  const { repository, intake } = await setUp(advisories);
  const input = `${OLD.ghsa_id}\n${DRAFT.summary}\n${DRAFT.ghsa_id}`;
  const lines = async () =>
    (await repository.abcd(["scan", "-", "--json"], { input })).json.findings.map(({ line }) => line);

  expect(await intake()).toMatchObject({
    exitCode: 0,
    all: `The embargo store now has the advisories of ${REPO} that your login can see.`,
  });
  const store = join(repository.machine.home, "worktrees", repository.git("rev-parse", "HEAD"), "embargo");
  expect(statSync(join(store, ".abcd/.work.local/embargo/state.json")).mode & 0o777).toBe(0o600);
  expect(await lines()).toEqual([2, 3]);

  advisories[0].state = "published";
  await intake();
  expect(await lines()).toEqual([]);
});

test("neither a list that fails nor a state that cannot be read changes the store", async () => {
  const { repository, github, intake } = await setUp([DRAFT]);
  const file = writeStore(repository, "{ damaged");
  expect(await intake()).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("#embargo-unreadable") });
  expect(readFileSync(file, "utf8")).toBe("{ damaged");

  const before = readFileSync(writeStore(repository), "utf8");
  github.route("GET", "security-advisories", { status: 404, body: { message: "Not Found" } });
  expect((await intake()).exitCode).not.toBe(0);
  expect(readFileSync(file, "utf8")).toBe(before);
});

test("after a rewrite, intake lifts what is published from the old store, and adds nothing to it", async () => {
  const next = { ...DRAFT, ghsa_id: ghsa("qqqq-2222-3333"), summary: "A newer fault, still private" };
  const advisories = [{ ...DRAFT }, next];
  const { repository, intake } = await setUp(advisories);
  const file = writeStore(repository, embargoState());
  repository.git("commit", "--amend", "-m", "Another first commit");
  repository.git("push", "--force", "origin", "HEAD");
  const input = `${DRAFT.summary}\n${next.summary}`;
  const lines = async () =>
    (await repository.abcd(["scan", "-", "--json"], { input })).json.findings.map(({ line }) => line);
  expect(await lines()).toEqual([1]);

  advisories[0].state = "published";
  await intake();
  expect(await lines()).toEqual([2]);
  expect(JSON.parse(readFileSync(file, "utf8"))).toMatchObject({ repo: "o/r", pending: [] });
});

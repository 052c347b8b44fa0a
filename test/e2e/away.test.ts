import { existsSync, renameSync } from "node:fs";
import { expect, test } from "vitest";
import { CHECKLIST, checklistText, entry } from "../support/checklist.ts";
import { project, pushByHand, send } from "../support/hand-off.ts";
import { installClaude, personal, SIGNED_IN } from "../support/hosts.ts";
import { drainRule, issue } from "../support/records.ts";
import { testMachine } from "../support/scratch.ts";

const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString();

test("with no verb and nothing set up, abcd says what to do", async () => {
  const machine = testMachine();
  const [outside, inside] = await Promise.all([machine.abcd([]), machine.repository().abcd(["--json"])]);
  expect(outside).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/no repository.*abcd init.*--help/s) });
  expect(inside.json.error.message).toContain("not set up");
});

test("away names a login that expires before the time, by kind, scope and expiry only, even with origin down", async () => {
  const machine = testMachine();
  const config = { version: 1, gates: [], connectors: { claude: { kind: "claude" } } };
  const repository = machine.repository({ ".abcd/cloud.json": JSON.stringify(config) });
  const expiry = inHours(3);
  personal(repository, {}, "ccpool_1");
  installClaude(machine, { account: { ...SIGNED_IN, loginExpiresAt: expiry, email: "zebra@example.com" } });
  const away = (...args) => repository.abcd(["away", "--until", ...args]);

  const [late, early, past] = await Promise.all([away("8h"), away("2", "hours"), away(inHours(-1))]);
  expect(late.stdout).toMatch(/^"8h" was read as 8 hours from now: \w+day/);
  expect(late.stdout).toContain(`host-login (scope model-service; expiry ${expiry}) expires before then.\n    Fix: `);
  expect(late.all).not.toMatch(/zebra|ccpool|max/);
  expect(early.stdout).toContain("Nothing will stall.");
  expect(past).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("has passed") });

  renameSync(repository.origin, `${repository.origin}-gone`);
  const [login, source, ...rest] = (await away(inHours(4), "--json")).json.stalls;
  expect(login.credential).toEqual({ kind: "host-login", scope: ["model-service"], expiry });
  expect([source.status, source.subject, rest]).toEqual(["unknown", "origin", []]);
  expect(existsSync(machine.home)).toBe(false);
});

test("a drain sweeps at its start; away and the return list then tell of it, the hand-offs and the checklist", async () => {
  const repository = await project(testMachine(), {
    config: { deadlines: { report: "2h" } },
    files: { ...drainRule(), ...issue(2), ...issue(3), ...issue(4) },
    launch: 'test "$ABCD_ITEM" = iss-1 || exit 5; echo id=s',
  });
  repository.write({ [CHECKLIST]: checklistText([entry("Pick a name", { waits_on: "person:owner" })]) });
  pushByHand(repository, (it) => it.work({ "total.txt": "6\n" }), { item: "iss-2" });
  await send(repository);
  const drained = await repository.abcd(["drain", "--wait", "--json"]);
  expect(drained.json.state).toBe("paused");
  expect(drained.stderr).toMatch(/Looking ahead to .*Will stall.*checklist item one: It waits on person:owner/s);

  const [away, bare] = await Promise.all([repository.abcd(["away", "--until", "8h", "--json"]), repository.abcd([])]);
  expect(away.json.stalls.map(({ status, kind, subject }) => `${status} ${kind} ${subject}`).sort()).toEqual([
    "stalls awake iss-1",
    "stalls deadline iss-1",
    "stalls drain the drain",
    "stalls person checklist item one",
    "stalls person iss-2",
    "stalls person iss-3",
    "unknown credential connector fake",
  ]);
  expect(bare.stdout).toMatch(/^Needs you: 4\n.*abcd drain resume.*abcd collect iss-2.*Still working: 1\n {2}iss-1/s);
});

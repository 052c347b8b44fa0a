import { existsSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { issuePath, issueText, project } from "../support/hand-off.ts";
import { ADVISORY, embargoState, githubToken, writeStore } from "../support/leaks.ts";
import { testMachine } from "../support/scratch.ts";

const DRAFT = "---\nid: itd-1\nslug: plan\n---\n\n# Whisper about the merger\n";
const CONFIG = ".abcd/cloud.json";

test.each([
  ["an unknown id", "iss-9", 1, "unknown-item", () => {}],
  ["a word that is no id", "total", 2, "bad-item", () => {}],
  [
    "an unpushed record",
    "iss-2",
    1,
    "record-unpushed",
    (it) => it.commit({ [issuePath("iss-2")]: issueText("iss-2") }),
  ],
  [
    "an edited record",
    "iss-1",
    1,
    "record-edited",
    (it) => it.write({ [issuePath("iss-1")]: issueText("iss-1", { body: "Whisper" }) }),
  ],
  ["a draft", "itd-1", 1, "not-ready", (it) => it.publish({ ".abcd/development/intents/drafts/itd-1-plan.md": DRAFT })],
  [
    "a blocked issue",
    "iss-2",
    1,
    "blocked",
    (it) => it.publish({ [issuePath("iss-2")]: issueText("iss-2", { blocked_by: ["iss-1"] }) }),
  ],
  [
    "a broken configuration",
    "iss-1",
    2,
    "bad-config",
    (it) => it.publish({ [CONFIG]: '{ "version": 1, "gatse": [] }' }),
  ],
  ["a configuration broken only here", "iss-1", 2, "bad-config", (it) => it.write({ [CONFIG]: "{ version" })],
  ["no origin", "iss-1", 2, "no-origin", (it) => it.git("remote", "remove", "origin")],
  [
    "an origin out of reach",
    "iss-1",
    1,
    "origin-unreachable",
    (it) => it.git("remote", "set-url", "origin", `${it.origin}-gone`),
  ],
  ["no repository", "iss-1", 2, "no-repository", (it) => Object.assign(it, { root: it.machine.folder })],
  [
    "a set-up that was never pushed",
    "iss-1",
    2,
    "setup-unpushed",
    (it) => {
      it.git("rm", "--cached", CONFIG);
      it.git("commit", "-m", "Drop it");
      it.git("push");
    },
  ],
  [
    "two connectors and no choice",
    "iss-1",
    2,
    "which-connector",
    (it) =>
      it.publish({
        [CONFIG]: JSON.stringify({ version: 1, gates: [], connectors: { here: { kind: "local", agent: ["true"] } } }),
      }),
  ],
  [
    "an embargoed title",
    "iss-1",
    1,
    "embargoed",
    (it) => {
      it.publish({ [issuePath("iss-1")]: issueText("iss-1", { body: "Tidy up.\n\nSee WHISPER about the exporter." }) });
      writeStore(
        it,
        embargoState({ advisories: [{ ...ADVISORY, title: "Whisper about the exporter", published_at: null }] }),
      );
    },
  ],
  ["an unreadable embargo store", "iss-1", 1, "embargo-unreadable", (it) => writeFileSync(writeStore(it), "{ Whisper")],
  [
    "a secret in the brief",
    "iss-1",
    1,
    "scan-high",
    (it) => it.publish({ [issuePath("iss-1")]: issueText("iss-1", { body: `Whisper ${githubToken()}` }) }),
  ],
])("%s is refused clearly, says no private word and starts nothing", async (_, item, exitCode, code, arrange) => {
  const repository = await project(testMachine());
  arrange(repository);
  const sent = await repository.abcd(["send", item, "--json"]);
  expect([sent.exitCode, sent.json.error?.code]).toEqual([exitCode, code]);
  expect(sent.stderr).toContain(`Next: ${sent.json.error.fix}`);
  expect(sent.all).not.toMatch(/whisper/i);
  expect(repository.briefs()).toEqual([]);
  expect(repository.originGit("branch", "--format=%(refname:short)")).toBe("trunk");
  // With no server there is no workflow, and so no history.
  expect(existsSync(join(repository.machine.home, "server"))).toBe(false);
});

test("brief previews what the agent is told, holds nothing of this computer, and writes nothing", async () => {
  const repository = await project(testMachine());
  const listing = () => readdirSync(repository.machine.folder, { recursive: true }).sort();
  const before = listing();
  const { exitCode, stdout } = await repository.abcd(["brief", "iss-1", "--note", "Keep it small."]);
  expect(exitCode).toBe(0);
  const named = [
    issuePath("iss-1"),
    "begin --item iss-1 --connector fake",
    "fake/abcd-wip/iss-1",
    "--no-verify",
    "Assisted-by:",
    "cat total.txt",
  ];
  for (const text of [...named, "resolve iss-1", "`scripts/`", "--state stopped", "Keep it small."])
    expect(stdout).toContain(text);
  for (const text of [repository.machine.folder, "Test Person", "person@"]) expect(stdout).not.toContain(text);
  expect(listing()).toEqual(before);
});

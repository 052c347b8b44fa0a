import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import {
  beginArguments,
  cloudClone,
  GATE,
  issuePath,
  issueText,
  notifyAndWait,
  project,
  send,
} from "../support/hand-off.ts";
import { hostedAgent } from "../support/hosted-agents.ts";
import { TOKEN } from "../support/hosts.ts";
import { fileMachine, PERSON } from "../support/scratch.ts";

const machine = fileMachine();
const REPORT = ".abcd/work/cloud-reports/iss-1.md";
const row = async (repository, item = "iss-1") => (await repository.abcd(["show", item, "--json"])).json;
const landed = (repository, format) => repository.git("log", `--format=${format}`, "trunk..collect/iss-1");

/** Set up as a person would, by `init`. */
async function sendTo(kind, files = {}) {
  const repository = await project(machine, { config: { connectors: {} }, files });
  const service = await hostedAgent(kind, repository);
  const { json } = await repository.abcd(["init", "--yes", "--json", "--connector", kind]);
  expect(json.connectors).toEqual([kind]);
  repository.publish();
  return {
    repository,
    service,
    attribution: JSON.parse(readFileSync(join(repository.root, ".abcd/cloud.json"), "utf8")).attribution,
  };
}

function patchOf(repository, files) {
  const clone = cloudClone(repository);
  const baseCommitId = clone.git("rev-parse", "HEAD");
  clone.commit(files);
  return {
    unidiffPatch: clone.git("diff", "--binary", baseCommitId),
    baseCommitId,
    suggestedCommitMessage: "Mend the total",
  };
}

test("Jules: a session that was lost is found, its question is shown, and its patch passes, even a late one", async () => {
  const { repository, service, attribution } = await sendTo("jules", {
    [issuePath("iss-2")]: issueText("iss-2"),
    [issuePath("iss-3")]: issueText("iss-3"),
  });
  Object.assign(service, { launchAnswer: "hang up", isUnlisted: true });
  expect((await repository.abcd(["send", "iss-1", "--json"])).json.state).toBe("unconfirmed");
  expect(service.briefs()).toEqual([expect.not.stringMatching(/ (begin|hand-back) --/)]);
  Object.assign(service, { launchAnswer: undefined, isUnlisted: false }).wait();
  await repository.abcd(["notify", "iss-1"]);
  await expect
    .poll(() => row(repository))
    .toMatchObject({
      state: "working",
      session: { id: "1" },
      reason: { code: "host-waits", message: expect.stringContaining("Which total?") },
    });

  const notes =
    "state: handed-back\r\n\r\n## What it did\r\nMended it.\r\n\r\n## What it needs from the person\r\nIs 6 right?\r\n";
  service.end(patchOf(repository, { "total.txt": "6\n", "picture.bin": "\0\x01", [REPORT]: notes }));
  repository.publish({ "later.txt": "The default branch moves on.\n" });
  const { json } = await notifyAndWait(repository);
  expect(json).toMatchObject({
    state: "passed",
    reason: null,
    needs: "Is 6 right?",
    report: { summary: "Mended it." },
    usage: null,
  });
  expect([attribution, landed(repository, "%ae %B").trim()]).toEqual([
    undefined,
    `${PERSON.email} Mend the total\n\nAssisted-by: Google:Jules`,
  ]);
  expect(repository.git("diff", "--name-only", "trunk", "collect/iss-1")).toBe("picture.bin\ntotal.txt");
  expect(repository.originGit("show", `jules/abcd-wip/iss-1:${REPORT}`)).toContain(`attempt: ${json.attempt}`);

  await send(repository, "iss-3");
  service.wait();
  await repository.abcd(["cancel", "iss-3"]);
  expect((await repository.abcd(["collect", "iss-3"])).stderr).toContain("still on the host");
  service.end(patchOf(repository, { "total.txt": "6\n" }));
  expect((await repository.abcd(["collect", "iss-3", "--json"])).json.state).toBe("passed");

  service.queue();
  await send(repository, "iss-2");
  service.end(
    patchOf(repository, {
      "total.txt": "6\n",
      "key.txt": `${TOKEN.replace("oat01", "api03")}${"Ab1_".repeat(17)}AA\n`,
    }),
  );
  expect((await notifyAndWait(repository, "iss-2")).json.reason.code).toBe("secret-in-work");
  expect(repository.originGit("branch", "--list", "jules/abcd-wip/iss-2")).toBe("");
});

test("Copilot: its branch is adopted, and a retry starts from that work", async () => {
  const { repository, service, attribution } = await sendTo("copilot");
  await send(repository);
  const work = (branch, from, total) => {
    const clone = cloudClone(repository);
    const bot = ["-c", "user.name=copilot-swe-agent[bot]", "-c", "user.email=1+Copilot@users.noreply.github.com"];
    clone.git("switch", "-c", branch, `origin/${from}`);
    clone.git(...bot, "commit", "--allow-empty", "-m", "Initial plan");
    clone.write({ "total.txt": total, [REPORT]: `state: handed-back\n\n## What it did\nMade it ${total}` });
    clone.git("add", "-A");
    clone.git(
      ...bot,
      "commit",
      "-am",
      `Make it ${total}\nAgent-Logs-Url: https://github.example/sessions/1\nCo-authored-by: A <a@example.com>`,
    );
    clone.git("push", "origin", branch);
    service.use();
    service.end(branch);
    return notifyAndWait(repository);
  };
  expect((await work("copilot/total", "trunk", "7\n")).json.reason.code).toBe("gate-fails-on-base");
  service.queue();
  await repository.abcd(["retry", "iss-1"]);
  expect(service.launches.map(({ base_ref }) => base_ref)).toEqual(["trunk", "copilot/abcd-wip/iss-1"]);
  expect((await work("copilot/again", "copilot/abcd-wip/iss-1", "6\n")).json).toMatchObject({
    state: "passed",
    report: { summary: "Made it 6" },
    usage: { usd: 2.5 },
  });
  expect(repository.git("diff", "--name-only", "trunk", "collect/iss-1")).toBe("total.txt");
  expect([attribution, landed(repository, "%ae %s")]).toEqual([
    "adopt",
    `${PERSON.email} Make it 6\n${PERSON.email} Make it 7`,
  ]);
  expect(landed(repository, "%B")).not.toMatch(/Co-authored|sessions/);
});

test("Cursor: a refusal leaves no branch, and a session that ends with no report says what it asked", async () => {
  const { repository, service } = await sendTo("cursor");
  service.launchAnswer = { status: 401, body: {} };
  expect((await repository.abcd(["send", "iss-1"])).exitCode).toBe(4);
  expect(repository.originGit("branch", "--list", "cursor/*")).toBe("");
  service.launchAnswer = undefined;
  await send(repository);
  expect(repository.originGit("rev-parse", "cursor/abcd-wip/iss-1")).toBe(repository.git("rev-parse", "trunk"));
  service.end();
  await notifyAndWait(repository);
  expect(await row(repository)).toMatchObject({
    state: "failed",
    leftovers: null,
    reason: { code: "session-ended", message: expect.stringContaining("Which total?") },
  });
});

test("doctor --live-host asks, takes a throwaway item through Managed Agents, and leaves nothing", async () => {
  const { repository, service } = await sendTo("anthropic", { "total.txt": "6\n" });
  const refs = () => repository.originGit("for-each-ref") + repository.git("for-each-ref");
  const before = refs();
  expect([(await repository.abcd(["doctor", "--live-host", "anthropic"])).exitCode, service.launches]).toEqual([5, []]);

  const running = repository.abcd(["doctor", "--live-host", "anthropic", "--yes", "--json"]);
  await expect.poll(service.briefs).toHaveLength(1);
  const [brief] = service.briefs();
  expect((await repository.abcd(beginArguments(brief))).stderr).toContain("wrong-place");
  // As on the host: no identity, no forge login, and nothing that marks the machine.
  const env = { GIT_CONFIG_GLOBAL: "/dev/null", GH_TOKEN: "", ABCD_CLI: "/dev/null" };
  const abcd = "node scripts/cloud/abcd.mjs";
  const steps = [
    `${abcd} setup --connector anthropic`,
    `${abcd} ${beginArguments(brief).join(" ")}`,
    /`(id -u .*?)`/.exec(brief)[1],
    GATE.run,
    "git add -A",
    "git commit -m Check",
  ];
  const clone = cloudClone(repository);
  const worked = await machine.run(["sh", "-ec", steps.join("\n")], { cwd: clone.root, env });
  expect(worked.exitCode, worked.all).toBe(0);
  service.use();
  await clone.cloud(["hand-back", "--state", "handed-back", "--did", "Wrote it."], { env });
  await repository.abcd(["notify", beginArguments(brief)[2]]);

  const { json, exitCode, all } = await running;
  const passed = ["gates", "launch", "start", "report", "push", "user", "authorship", "result", "usage", "clean-up"];
  expect([exitCode, json.checks.filter(({ status }) => status === "ok").map(({ name }) => name)], all).toEqual([
    0,
    passed,
  ]);
  expect(json.summary).toMatch(/connector: anthropic[\s\S]*ok: usage: \$1\.25/);
  const listed = (await repository.abcd(["list", "--json"])).json.map(({ connector }) => connector);
  expect(listed).not.toContain("anthropic");
  expect(refs()).toBe(before);
  expect(existsSync(join(repository.root, "abcd-live-check.txt"))).toBe(false);
});

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { writeFiles } from "./scratch.ts";

export const ASSISTED = "\n\nAssisted-by: Test:script";
export const GATE = { name: "total", run: 'cat total.txt; test "$(cat total.txt)" = 6' };
const CONNECTOR = "scripts/cloud/connectors/fake";

/**
 * A published repository that abcd is set up in, whose gate fails until total.txt says 6.
 *
 * Unless `config.connectors` is given, its connector is a script that stands in for a host. It only records each launch,
 * so the test plays the session itself, at its own pace. `launch` is shell text that replaces its answer.
 * `scripts` has the shell text of more of its scripts.
 */
export async function project(
  machine,
  {
    config = {},
    files = {},
    scripts = {},
    launch = 'echo "id=s-$ABCD_ATTEMPT"; echo link=https://host.example/s',
  } = {},
) {
  const repository = machine.repository({ "total.txt": "5\n", "README.md": "A project.\n" });
  const launches = `${repository.origin}-launches`;
  const connector = {
    [`${CONNECTOR}/connector.conf`]: `name=fake\nwip_prefix=fake/abcd-wip/\nis_remote=is-remote\nlaunch=launch\n${Object.keys(
      scripts,
    )
      .map((name) => `${name}=${name}\n`)
      .join("")}`,
    ...Object.fromEntries(
      Object.entries(scripts).map(([name, text]) => [`${CONNECTOR}/${name}`, `#!/bin/sh\n${text}\n`]),
    ),
    [`${CONNECTOR}/is-remote`]: '#!/bin/sh\ntest -n "$FAKE_SESSION"\n',
    [`${CONNECTOR}/launch`]: `#!/bin/sh\nmkdir -p '${launches}'\ncp "$3" '${launches}'/"$(date +%s)-$$-$ABCD_ITEM"\n${launch}\n`,
  };
  repository.write({
    ".abcd/cloud.json": JSON.stringify({ version: 1, gates: [GATE], poll: "1h", ...config }),
    ...(config.connectors ? {} : connector),
  });
  await init(
    repository,
    !machine.env.ABCD_FORGE && Object.keys(config).every((key) => NO_CONCERN_OF_INIT.includes(key)),
  );
  repository.publish({ [issuePath("iss-1")]: issueText("iss-1"), ...files });
  return Object.assign(repository, {
    /** The brief of each launch so far, oldest first. */
    briefs: () =>
      existsSync(launches)
        ? readdirSync(launches)
            .sort()
            .map((name) => readFileSync(join(launches, name), "utf8"))
        : [],
  });
}

const NO_CONCERN_OF_INIT = [
  "gates",
  "poll",
  "sandbox",
  "collect",
  "deadlines",
  "evidence",
  "maxAttempts",
  "trackingIssue",
];
let usualSetUp = null;

/** `abcd init`. Most projects get the same files from it, so those are written by one run, and then copied. */
async function init(repository, isUsual) {
  if (isUsual && usualSetUp) return repository.write(usualSetUp);
  const { exitCode, json } = await repository.abcd(["init", "--yes", "--json"]);
  expect(exitCode).toBe(0);
  const created = json.files.filter(({ change }) => change === "created");
  if (isUsual)
    usualSetUp = Object.fromEntries(created.map(({ path }) => [path, readFileSync(join(repository.root, path))]));
}

export function issuePath(id, folder = "open") {
  return `.abcd/work/issues/${folder}/${id}-total.md`;
}

export function issueText(id, { body = "The total is off by one.", ...fields } = {}) {
  const all = {
    id,
    slug: "total",
    severity: "minor",
    category: "bug",
    source: "manual-test",
    found_during: "a test",
    ...fields,
  };
  return `---\nschema_version: 1\n${Object.entries(all)
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`)
    .join("")}---\n\n${body}\n`;
}

/** The arguments of the `begin` that a brief asks for. */
export function beginArguments(brief) {
  return /^ +node \S+ (begin .*)$/m.exec(brief)[1].split(" ");
}

/** A fresh clone inside a session of the stand-in host, with the committed bundle as `cloud`. It has not begun. */
export function cloudClone(repository) {
  const clone = repository.machine.clone(repository.origin);
  const cloud = (args, options = {}) =>
    repository.machine.run([process.execPath, "scripts/cloud/abcd.mjs", ...args], {
      cwd: clone.root,
      ...options,
      env: { FAKE_SESSION: "1", ...options.env },
    });
  return Object.assign(clone, {
    cloud,
    work: (files, subject = "Mend the total") => clone.commit(files, subject + ASSISTED),
    handBack: (state = "handed-back", ...more) =>
      cloud(["hand-back", "--state", state, "--did", "Mended the total.", ...more]),
  });
}

/** The session of the newest launch, after its `begin`. */
export async function session(repository, brief = repository.briefs().at(-1)) {
  const clone = cloudClone(repository);
  expect(await clone.cloud(beginArguments(brief))).toMatchObject({ exitCode: 0 });
  return clone;
}

export function reportText({
  item = "iss-1",
  state = "handed-back",
  channel = "branch",
  attempt,
  finishedAt = new Date().toISOString(),
  did = "Mended the total.",
} = {}) {
  const fields = [
    `item: ${item}`,
    `state: ${state}`,
    `channel: ${channel}`,
    `finished_at: ${finishedAt}`,
    ...(attempt ? [`attempt: ${attempt}`] : []),
  ];
  return `---\n${fields.join("\n")}\n---\n\n# Cloud session report: ${item}\n\n## What it did\n\n${did}\n`;
}

/** Pushes a handed-back branch with plain git, as a session that minds no rule could. `work` makes its commits. */
export function pushByHand(repository, work, report = {}) {
  const { item = "iss-1" } = report;
  const branch = `fake/abcd-wip/${item}`;
  const clone = cloudClone(repository);
  clone.git(
    "switch",
    "-C",
    branch,
    ...(clone.git("branch", "-r", "--list", `origin/${branch}`) ? [`origin/${branch}`] : []),
  );
  work(clone);
  clone.commit({ [`.abcd/work/cloud-reports/${item}.md`]: reportText(report) }, "Report");
  clone.git("push", "origin", branch);
  return clone;
}

/** A `local` connector whose agent is this shell text. It runs after `begin`, with `abcd` as the committed bundle. */
export function localAgent(machine, script) {
  const name = `agent-${++machine.count}.sh`;
  const start = `abcd() { node scripts/cloud/abcd.mjs "$@"; }\nabcd $(sed -n 's/^ *node [^ ]* \\(begin .*\\)/\\1/p')`;
  writeFiles(machine.folder, { [name]: `#!/bin/sh\nset -e\n${start}\n${script}\n` });
  return { here: { kind: "local", agent: [join(machine.folder, name)] } };
}

export const MENDING_AGENT = `echo 6 > total.txt
abcd resolve "$ABCD_ITEM" "Mended."
git add -A
git commit -m "Mend the total" -m "Assisted-by: Test:script"
abcd hand-back --state handed-back --did "Mended the total."`;

export async function send(repository, item = "iss-1", ...flags) {
  const sent = await repository.abcd(["send", item, "--json", ...flags]);
  expect(sent, sent.all).toMatchObject({ exitCode: 0 });
  return sent.json;
}

export async function waitFor(repository, item = "iss-1") {
  return repository.abcd(["wait", item, "--json", "--timeout", "2m"]);
}

/** Signals, as a session that can reach Temporal would, and waits for the end. */
export async function notifyAndWait(repository, item = "iss-1") {
  await repository.abcd(["notify", item]);
  return waitFor(repository, item);
}

export function isAlive(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

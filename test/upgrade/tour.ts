import { expect } from "vitest";
import { beginArguments, cloudClone, GATE, localAgent, MENDING_AGENT } from "../support/hand-off.ts";
import { ADVISORY, address } from "../support/leaks.ts";
import { answer, briefsOf, MachineWithBuild } from "./machine.ts";

/** Uses each verb of a build in a new home, and gives its JSON by the step's number and the verb's words. */
export async function tour(build) {
  const machine = new MachineWithBuild(build);
  const answers = new Map();
  const keep = (words, json) => answers.set(`${answers.size + 1}: ${words}`, json);
  try {
    const repository = await machine.project(
      { "iss-1": {}, "iss-2": { remedy: "Start at zero" } },
      { deadlines: { review: "1s" } },
    );
    /** `words` is the same for every build. `more` is for values that are not, or that hold spaces. */
    const abcd = async (words, { more = [], ...options } = {}) => {
      const json = await answer(repository, [...words.split(" "), ...more], options);
      keep(words, json);
      return json;
    };
    for (const part of [setUp, items, handOff, drain, text, notes, upkeep]) await part({ abcd, keep, repository });
  } finally {
    await machine.dispose();
  }
  return answers;
}

async function setUp({ abcd, repository: { machine } }) {
  await abcd("init --yes");
  await abcd("server start");
  await abcd("doctor");
  await abcd("completion bash");
  await abcd("try", { more: ["Mend the total", "--gate", GATE.run, "--agent", agentOf(machine)] });
}

function agentOf(machine) {
  return localAgent(machine, MENDING_AGENT).here.agent[0];
}

async function items({ abcd, repository }) {
  const { id } = await abcd("capture", { more: ["The sum is slow"] });
  await abcd("resolve", { more: [id, "It is quick now"] });
  repository.publish();
  await abcd("ready");
  await abcd("ready iss-1");
  await abcd("brief iss-1");
  await abcd("reserve iss-1");
  await abcd("release iss-1");
  await abcd("show no-such-item", { exitCode: 2 });
}

async function handOff({ abcd, keep, repository }) {
  await abcd("send iss-1");
  await abcd("cancel iss-1");
  await abcd("retry iss-1");
  await abcd("notify iss-1");
  await session(repository, keep);
  await abcd("wait iss-1");
  await abcd("collect iss-1");
  await abcd("preflight iss-1");
  await abcd("preflight", { exitCode: 1 });
  await abcd("ship iss-1");
  for (const words of ["list", "show iss-1", "show iss-1 --diff", "show iss-1 --log"]) await abcd(words);
  await abcd("wip-guard collect/iss-1 trunk collect/iss-1");
  repository.git("merge", "--ff-only", "collect/iss-1");
  repository.git("push");
  await abcd("prune --remote --yes");
}

/** The verbs of the bundle that the build committed. */
async function session(repository, keep) {
  const clone = cloudClone(repository);
  const cloud = async (words, ...more) => {
    const { exitCode, stdout, all } = await clone.cloud([...words.split(" "), "--json", ...more]);
    expect(exitCode, `${words}\n${all}`).toBe(0);
    keep(words, JSON.parse(stdout));
  };
  await cloud("setup");
  await cloud("env-check");
  await cloud("begin", ...beginArguments(briefsOf(repository, "iss-1").at(-1)).slice(1));
  clone.work({ "total.txt": "6\n" });
  await cloud("hand-back --state handed-back --did Mended.");
}

async function drain({ abcd, repository }) {
  await abcd("drain --dry-run");
  await abcd("drain");
  // The state is no sign of the launch: an item that is only reserved on origin also shows as working.
  await expect.poll(async () => (await repository.abcd(["show", "iss-2", "--json"])).json.deadline).toBeTruthy();
  await abcd("wait iss-2 --timeout 1s", { exitCode: 8 });
  for (const action of ["status", "pause", "resume", "stop"]) await abcd(`drain ${action}`);
}

async function text({ abcd, repository }) {
  await abcd("embargo intake");
  await abcd("embargo check --file -", { input: ADVISORY.title, exitCode: 1 });
  await abcd("scan -", { input: address("ada"), exitCode: 5 });

  const post = (words, input = "Thank you.") => abcd(`post ${words}`, { input });
  const { number: issue } = await post("issue-create --title Slow --body-file -");
  await post(`issue-comment ${issue} --body-file -`);
  const { number: pull } = await post("pr-create --head work --title Work --body-file -");
  await post(`pr-comment ${pull} --body-file -`);
  await post(`pr-title ${pull} --title Better`);
  await post(`pr-body ${pull} --body-file -`);
  // The emulator has no replies, so it takes this one as a review comment.
  const { github } = repository.machine;
  github.route("POST", `pulls/${pull}/comments/1/replies`, async ({ body }) => ({
    status: 201,
    body: await github.owner.api("POST", `pulls/${pull}/comments`, { ...body, path: "a.txt", line: 1 }),
  }));
  await post(`reply ${pull} --comment 1 --body-file -`);
}

async function notes({ abcd }) {
  await abcd("checklist add Ask --id ask --waits-on person:owner --next-look 2h");
  await abcd("checklist set ask --trigger Answered --act Tag --refs iss-1");
  await abcd("away --until 8h");
  await abcd("checklist done ask");
  const shown = await abcd("checklist show");
  await abcd("checklist write -", { input: JSON.stringify(shown) });
  await abcd("checklist restore --yes");
}

async function upkeep({ abcd, keep, repository }) {
  // Which lines the log has differs from run to run, so only the fields of every line are compared.
  const lines = await answer(repository, ["server", "logs", "--lines", "1000"]);
  keep("server logs", [
    Object.fromEntries(Object.entries(lines[0]).filter(([key]) => lines.every((line) => key in line))),
  ]);
  await abcd("ui");
  for (const action of ["status", "install", "uninstall", "stop"]) await abcd(`server ${action}`);
  await abcd("init --undo --yes");
}

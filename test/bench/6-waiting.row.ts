import { beforeAll, expect, test } from "vitest";
import { reportPath } from "../../domain/paths.ts";
import { hintHandBack, readOwnRun } from "../../workers/client/hand-offs.ts";
import { testGithub } from "../support/github.ts";
import { project, reportText } from "../support/hand-off.ts";
import { benchMachine } from "../support/scratch.ts";
import { quietRuntime } from "../support/workflows.ts";
import { countGit, untilCalled, untilQuiet } from "./support/calls.ts";
import { duration, number, record, sizes } from "./support/measure.ts";
import { importCommits, numbers, publishIssues, workBranch } from "./support/origin.ts";
import { forAll, joinHome, runnersOf, usageOf } from "./support/temporal.ts";
import { leaveWaiting } from "./support/waiting.ts";

const [COUNT] = sizes(1000);
/** Two minutes at the default poll, since the server works in bursts about that far apart. */
const ROUNDS = 8;
/** Longer than any pause within a round, and shorter than the pause between two. */
const QUIET_MS = 2_000;
/** As many workflows as the worker keeps in memory. */
const CACHED = 100;

beforeAll(quietRuntime);

test.for([1, COUNT])("%i waiting", async (count, context) => {
  const [machine, github] = [benchMachine(), await testGithub()];
  const trackingIssue = await github.owner.issue("Session reports");
  const repository = await project(machine, { config: { trackingIssue, poll: count === 1 ? "6s" : undefined } });
  publishIssues(repository, count);
  repository.git("pull", "--quiet");
  github.adopt(repository);
  const home = await joinHome(repository);
  await leaveWaiting(repository, home, count);

  const gitCalls = countGit(machine);
  const calls = () => ({ ...gitCalls(), forge: github.requests.length });
  const { json: status } = await repository.abcd(["server", "start", "--json"]);
  const usage = () => usageOf(status.serverPid, status.workerPid, ...runnersOf(status.workerPid));
  // A worker that has served these hand-offs all along has a full cache, and has run activities.
  await forAll(numbers(Math.min(count, CACHED)), (id) => hintHandBack(home, `iss-${id}`));
  await untilCalled(calls);
  await untilQuiet(calls, QUIET_MS);
  async function round() {
    const before = calls();
    await untilCalled(calls);
    await untilQuiet(calls, QUIET_MS);
    return { git: calls().remote - before.remote, forge: calls().forge - before.forge, usage: usage() };
  }
  const first = await round();
  const rounds = [];
  for (const _ of numbers(ROUNDS)) rounds.push(await round());

  const most = (of) => Math.max(...rounds.map(of));
  const [git, forge] = [most((each) => each.git), most((each) => each.forge)];
  record(context, {
    what: `Remote calls a round, ${number(count)} waiting`,
    abcd: `${git} git, ${forge} forge`,
    baseline: `${number(count)} or more, in other tools (not measured)`,
    target: "1 git, at most 1 forge",
    isMet: git === 1 && forge <= 1,
  });
  if (count === 1) return;
  const last = rounds.at(-1).usage;
  const percent = (100 * (last.cpuMs - first.usage.cpuMs)) / (last.at - first.usage.at);
  const megabytes = most((each) => each.usage.megabytes);
  record(context, {
    what: `${number(count)} waiting: server, worker, git and gh, over ${duration(last.at - first.usage.at)}`,
    abcd: `${number(percent, 1)}% of a core, ${number(megabytes)} MB`,
    target: "under 3% and 700 MB",
    isMet: percent < 3 && megabytes < 700,
  });

  // They were being watched: the watcher alone can tell the last one of its report.
  const item = `iss-${count}`;
  const files = { [reportPath(item)]: reportText({ item, state: "stopped" }) };
  const from = repository.originGit("rev-parse", workBranch(item));
  importCommits(repository, [{ branch: workBranch(item), from, message: "Report", files }]);
  await expect.poll(async () => (await readOwnRun(home, item)).progress.state).toBe("stopped");
});

import { statSync } from "node:fs";
import { join } from "node:path";
import { tsToMs } from "@temporalio/common";
import { expect, test } from "vitest";
import { BUNDLE_PATH, reportPath } from "../../domain/paths.ts";
import { handOffId } from "../../workflows/contract.ts";
import { localAgent, project, reportText, send, session, waitFor } from "../support/hand-off.ts";
import { benchMachine, writeFiles } from "../support/scratch.ts";
import { countGit, timeGit, untilCalled, untilQuiet } from "./support/calls.ts";
import { ABCD, duration, inTurns, median, number, record, timed } from "./support/measure.ts";
import { numbers, publishIssues } from "./support/origin.ts";
import { joinHome } from "./support/temporal.ts";

const RUNS = 5;
const POLL_MS = 2_000;
const PEERS = "30 s between polls, in other tools (not measured)";

const WORK = `echo 6 >total.txt
git commit --quiet --all -m "Mend the total" -m "Assisted-by: Test:script"`;

/** Reserve, work in a clone, report, pick the work into another clone, run the gate there, release. */
const BY_HAND = `origin=$(git remote get-url origin) here=$PWD clones=$HOME/$ITEM branch=by-hand/$ITEM
git fetch --quiet origin
empty=$(git hash-object -w -t tree /dev/null)
held=$(git commit-tree -m "Reserve $ITEM" $empty)
git push --quiet origin $held:refs/heads/reserved/$ITEM
git clone --quiet --no-local "$origin" "$clones/session"
cd "$clones/session"
git switch --quiet -c $branch
${WORK}
echo Done. >report.md; git add report.md; git commit --quiet -m Report
git push --quiet origin $branch
cd "$here"
git fetch --quiet origin
git show origin/$branch:report.md
git clone --quiet --no-local "$origin" "$clones/collect"
git -C "$clones/collect" cherry-pick origin/$branch~
git fetch --quiet "$clones/collect" HEAD:refs/heads/landing/$ITEM
(cd "$clones/collect"; sh -c true)
git push --quiet origin $(git commit-tree -p $held -m "Release $ITEM" $empty):refs/heads/reserved/$ITEM`;

/** A project whose origin notes when a work branch arrives. `sinceReport` is how long after that `collect` started. */
async function timedProject(machine, config, history) {
  const repository = await project(machine, { config: { gates: [{ name: "instant", run: "true" }], ...config } });
  if (history) {
    repository.git("fetch", "--quiet", "--no-tags", history, "HEAD");
    repository.git("merge", "--quiet", "--allow-unrelated-histories", "-Xours", "-m", "Join", "FETCH_HEAD");
    repository.publish();
  }
  publishIssues(repository, RUNS + 2);
  repository.git("pull", "--quiet");
  const hook = `#!/bin/sh\nread old new ref\ncase $ref in *abcd-wip/*) echo >"pushed-\${ref##*/}";; esac\n`;
  writeFiles(repository.origin, { "hooks/post-receive": hook });
  const { client, scope } = await joinHome(repository);
  async function untilCollect(item) {
    const { events } = await client.workflow.getHandle(handOffId(scope, item)).fetchHistory();
    const scheduled = events.find((each) => each.activityTaskScheduledEventAttributes?.activityType.name === "collect");
    const started = events.find((each) =>
      each.activityTaskStartedEventAttributes?.scheduledEventId.eq(scheduled.eventId),
    );
    const signal = events.findLast(
      (each) => each.workflowExecutionSignaledEventAttributes && each.eventId.lt(scheduled.eventId),
    );
    const timesOf = (kind) => events.filter((each) => each[kind]).map(({ eventTime }) => tsToMs(eventTime));
    const starts = [...timesOf("activityTaskStartedEventAttributes"), tsToMs(events.at(-1).eventTime)];
    const ends = [tsToMs(events[0].eventTime), ...timesOf("activityTaskCompletedEventAttributes")];
    // The longest gap is the wait for the session.
    const gaps = starts.map((start, index) => start - ends[index]).sort((a, b) => a - b);
    return {
      betweenStepsMs: gaps.slice(0, -1).reduce((sum, gap) => sum + gap),
      inSessionMs: gaps.at(-1),
      fromPushMs: tsToMs(started.eventTime) - statSync(join(repository.origin, `pushed-${item}`)).mtimeMs,
      fromSignalMs: tsToMs(started.eventTime) - tsToMs(signal.eventTime),
    };
  }
  return { repository, untilCollect };
}

/** A project with an instant agent, which has had one hand-off. */
async function warmProject(machine, history) {
  const connectors = localAgent(machine, `${WORK}\nabcd hand-back --state handed-back --did "Mended the total."`);
  const { repository, untilCollect } = await timedProject(machine, { connectors }, history);
  const sendAndWait = (item) => timed(repository, `${ABCD} send ${item} >/dev/null; ${ABCD} wait ${item} --json`);
  await sendAndWait(`iss-${RUNS + 1}`);
  return { repository, untilCollect, sendAndWait };
}

/** Gives the way to time the last step of each run. */
async function measureSendToPassed(context, what, history) {
  const { repository, untilCollect, sendAndWait } = await warmProject(benchMachine(), history);
  const [script, abcd] = await inTurns(
    RUNS,
    (run) => timed(repository, BY_HAND, { ITEM: `iss-${run + 1}` }),
    (run) => sendAndWait(`iss-${run + 1}`),
  );
  expect(JSON.parse(abcd.stdout).state).toBe("passed");
  record(context, {
    what: what(repository),
    abcd: `${duration(abcd.ms)}, ${duration(abcd.ms - script.ms)} more`,
    baseline: `${duration(script.ms)}: the same git steps in a shell script`,
    target: "at most 2 s more",
    isMet: abcd.ms - script.ms <= 2000,
  });
  return { repository, untilCollect };
}

// The path of a clone of any repository with a long history.
test.runIf(process.env.ABCD_BENCH_REPOSITORY)("send to passed, in a real repository", async (context) => {
  const commits = (repository) => number(Number(repository.git("rev-list", "--count", "HEAD")));
  const what = (repository) => `\`send\` to \`passed\`, in a real repository of ${commits(repository)} commits`;
  await measureSendToPassed(context, what, process.env.ABCD_BENCH_REPOSITORY);
});

test("send to passed: the time in git", async (context) => {
  const machine = benchMachine();
  const sinceAsked = timeGit(machine);
  const { sendAndWait } = await warmProject(machine);
  sinceAsked();
  const [{ calls, ms }] = await inTurns(RUNS, async (run) => {
    expect(JSON.parse((await sendAndWait(`iss-${run + 1}`)).stdout).state).toBe("passed");
    return sinceAsked();
  });
  record(context, {
    what: "`send` to `passed`: the time in which git runs",
    abcd: `${duration(ms)}, in ${calls} calls`,
  });
});

test("send to passed, and a hand-back that signals", async (context) => {
  const { repository, untilCollect } = await measureSendToPassed(
    context,
    () => "`send` to `passed`, warm, instant agent and gate",
  );
  const delays = await Promise.all(numbers(RUNS).map((id) => untilCollect(`iss-${id}`)));
  record(context, {
    what: "Of that, Temporal between the steps",
    abcd: duration(median(delays.map(({ betweenStepsMs }) => betweenStepsMs))),
  });
  record(context, {
    what: "Of that, the session, from its launch to its report",
    abcd: duration(median(delays.map(({ inSessionMs }) => inSessionMs))),
  });
  // Outside a repository, each refuses as soon as it has loaded.
  const bundle = `node '${join(repository.root, BUNDLE_PATH)}'`;
  const programs = [`${ABCD} send iss-1`, `${bundle} begin --item iss-1`, `${bundle} hand-back --state stopped`];
  const loads = [
    ...programs,
    `echo "a ${"1".repeat(40)} refs/heads/a ${"0".repeat(40)}" | ${bundle} hook pre-push a b`,
  ];
  const [loading] = await inTurns(RUNS, () => timed(repository, `cd /; ${loads.join(" 2>&1 || true; ")} 2>&1 || true`));
  expect(loading.stdout.match(/not a git repository/g)).toHaveLength(loads.length);
  record(context, {
    what: "Of that, loading `send`, `begin`, `hand-back` and the push hook",
    abcd: duration(loading.ms),
  });

  const { fromPushMs, fromSignalMs } = median(delays, (each) => each.fromPushMs);
  record(context, {
    what: "The report's push to the start of collect, by signal",
    abcd: `${duration(fromPushMs)}, of which ${duration(fromSignalMs)} after the signal`,
    baseline: PEERS,
    target: "0.5 s",
    isMet: fromPushMs <= 500,
  });
});

test("a hand-back that cannot signal, and just misses a poll", async (context) => {
  const machine = benchMachine();
  const gitCalls = countGit(machine);
  const { repository, untilCollect } = await timedProject(machine, { poll: `${POLL_MS}ms` });
  const delays = [];
  for (const item of numbers(3).map((id) => `iss-${id}`)) {
    await send(repository, item);
    const cloud = await session(repository);
    cloud.work({ "total.txt": "6\n" });
    cloud.commit({ [reportPath(item)]: reportText({ item }) }, "Report");
    await untilCalled(gitCalls);
    await untilQuiet(gitCalls, 100);
    cloud.git("push", "origin", "HEAD");
    expect((await waitFor(repository, item)).json.state).toBe("passed");
    delays.push((await untilCollect(item)).fromPushMs);
  }
  record(context, {
    what: `The same with no signal, just after a poll, at a poll every ${POLL_MS / 1000} s`,
    abcd: duration(median(delays)),
    baseline: PEERS,
    target: "one poll and 1 s",
    isMet: median(delays) <= POLL_MS + 1000,
  });
});

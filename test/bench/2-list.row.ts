import { expect, test } from "vitest";
import { reportPath } from "../../domain/paths.ts";
import { HAND_OFF, handOffOptions, PROGRESS_MEMO } from "../../workflows/contract.ts";
import { project, reportText } from "../support/hand-off.ts";
import { benchMachine } from "../support/scratch.ts";
import { randomId } from "../support/workflows.ts";
import { ABCD, duration, inTurns, number, record, sizes, timed } from "./support/measure.ts";
import { importCommits, numbers, publishIssues, reservationCommit, workBranch, workCommit } from "./support/origin.ts";
import { forAll, joinHome } from "./support/temporal.ts";

const LOOP = `git fetch --quiet --prune origin
for branch in $(git for-each-ref --format='%(refname)' refs/remotes/origin/fake/abcd-wip/); do
  item=\${branch##*/}
  git show "$branch:${reportPath("$item")}"
done`;

/** `list` reads only a run's memo and whether it is open, so these runs are started with their last memo, on a queue that nobody serves. */
function startRun({ client, scope }, item) {
  const options = handOffOptions({ ...scope, request: randomId(), item, from: "check" }, new Date());
  const first = options.memo[PROGRESS_MEMO];
  const at = first.updatedAt;
  const progress = {
    ...first,
    state: "handed-back",
    title: "The total is off by one",
    connector: "fake",
    attempt: first.request,
    branch: workBranch(item),
    session: { id: `s-${first.request}`, link: "https://host.example/s" },
    report: { state: "handed-back", channel: "branch", finishedAt: at, summary: "Mended the total." },
    timeline: ["checking", "launching", "working", "handed-back"].map((state) => ({ state, at })),
  };
  return client.workflow.start(HAND_OFF, { ...options, taskQueue: "unserved", memo: { [PROGRESS_MEMO]: progress } });
}

test.for(sizes(1000))("list, %i hand-offs", async (count, context) => {
  const repository = await project(benchMachine());
  const base = publishIssues(repository, count);
  const items = numbers(count).map((id) => `iss-${id}`);
  const commitsOf = (item) => [
    reservationCommit(item, false),
    reservationCommit(item, true),
    workCommit(item, base),
    { branch: workBranch(item), message: "Report", files: { [reportPath(item)]: reportText({ item }) } },
  ];
  importCommits(repository, items.flatMap(commitsOf));
  repository.git("fetch", "--quiet");

  async function measure(whose, times) {
    const first = await timed(repository, `${ABCD} list`);
    const [loop, list] = await inTurns(
      count > 1000 ? 2 : 5,
      () => timed(repository, LOOP),
      () => timed(repository, `${ABCD} list`),
    );
    expect(loop.stdout.match(/^state: handed-back/gm)).toHaveLength(count);
    expect(list.stdout.match(/^\s*iss-\d+ .*handed-back/gm)).toHaveLength(count);
    record(context, {
      what: `\`list\`, ${number(count)} report branches, ${whose}`,
      abcd: `${duration(list.ms)}, ${number(loop.ms / list.ms, 1)} times faster`,
      baseline: `${duration(loop.ms)}: fetch, then \`git show\` each`,
      target: `${times} times faster`,
      isMet: times * list.ms <= loop.ms,
    });
    const abcd = `${duration(first.ms)}, ${number(loop.ms / first.ms, 1)} times faster`;
    record(context, { what: "The same, the first time", abcd });
  }
  await measure("sent from elsewhere", 3);
  if (!sizes(1000, { isSlow: true }).includes(count)) return;
  const home = await joinHome(repository);
  const runs = [];
  await forAll(items, async (item) => runs.push(await startRun(home, item)));
  await expect.poll(() => home.client.workflow.count()).toMatchObject({ count });
  await measure("each with an open run in Temporal", count > 1000 ? 5 : 3);
  const [floor] = await inTurns(3, async () => {
    const start = performance.now();
    let nextPageToken = new Uint8Array();
    do {
      const request = { namespace: "default", pageSize: 1000, nextPageToken };
      ({ nextPageToken } = await home.client.workflowService.listWorkflowExecutions(request));
    } while (nextPageToken.length > 0);
    return { ms: performance.now() - start };
  });
  record(context, { what: "Of that, Temporal's own listing of the runs", abcd: duration(floor.ms) });

  await forAll(runs, (run) => run.terminate());
  await expect.poll(() => home.client.workflow.count("ExecutionStatus = 'Running'")).toMatchObject({ count: 0 });
  await measure("each with a closed run in Temporal", count > 1000 ? 5 : 3);
});

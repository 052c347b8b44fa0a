import { fileURLToPath } from "node:url";
import { Worker } from "@temporalio/worker";
import { expect, test } from "vitest";
import { LONGEST_LEASE_MS } from "../../domain/reservation.ts";
import { HAND_OFF, handOffOptions } from "../../workflows/contract.ts";
import { HOUR, randomId, workflowServer } from "../support/workflows.ts";
import { number, record, sizes } from "./support/measure.ts";

const server = workflowServer();
const scaled = (ms) => server.scale(ms, 12 * HOUR);
const PEER_POLL_MS = 30_000;

async function eventsOf(handle) {
  return (await handle.fetchHistory()).events.length;
}

/** What each further poll adds to a timer loop's history. A whole day of them takes minutes to run. */
async function eventsAPoll() {
  const taskQueue = randomId();
  const workflowsPath = fileURLToPath(new URL("support/timer-loop.ts", import.meta.url));
  const activities = { look: async () => {} };
  const worker = await Worker.create({ connection: server.env.nativeConnection, taskQueue, workflowsPath, activities });
  const run = async (polls) => {
    const options = { taskQueue, workflowId: randomId(), args: [polls, scaled(PEER_POLL_MS)] };
    const handle = await server.env.client.workflow.start("timerLoop", options);
    await handle.result();
    return eventsOf(handle);
  };
  return worker.runUntil(async () => ((await run(20)) - (await run(10))) / 10);
}

test.for(sizes(24))("the history of a wait of %i hours", async (hours, context) => {
  // A history holds the workflow's steps, whatever its activities do. The report is found by the look at the deadline.
  const report = { state: "handed-back", channel: "branch", finishedAt: new Date().toISOString(), summary: "Done." };
  const activities = {
    check: async () => ({ facts: {}, deadlineMs: scaled(hours * HOUR), collect: "auto" }),
    // A little short, since the test server hangs where a renewal falls due just as the deadline cancels it.
    reserve: async () => scaled(LONGEST_LEASE_MS * 0.99),
    renew: async () => {},
    launch: async () => ({ id: "s1", link: null }),
    readReport: async () => ({ report, reportId: "blob" }),
    collect: async () => ({ branch: "collect/iss-1", commit: "a".repeat(40), worktree: "/clone", receipt: null }),
    release: async () => {},
    tellPerson: async () => {},
  };
  const events = await server.withWorker(activities, async (home) => {
    const input = { home, origin: "origin", request: randomId(), item: "iss-1", from: "check" };
    const handle = await server.env.client.workflow.start(HAND_OFF, handOffOptions(input, new Date()));
    expect(await handle.result()).toMatchObject({ state: "passed" });
    return eventsOf(handle);
  });
  const perPoll = await eventsAPoll();
  record(context, {
    what: `The history of a hand-off that waits ${hours} hours`,
    abcd: `${events} events`,
    baseline: `${number((perPoll * hours * HOUR) / PEER_POLL_MS)}: a timer loop, at ${perPoll} events every 30 s`,
    ...(hours === 24 && { target: "under 150 events", isMet: events < 150 }),
  });
});

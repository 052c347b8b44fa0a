import { NativeConnection, Worker } from "@temporalio/worker";
import { expect } from "vitest";
import { attemptFiles } from "../../../adapters/home/attempts.ts";
import { recordRequest } from "../../../adapters/home/requests.ts";
import { LONGEST_LEASE_MS } from "../../../domain/reservation.ts";
import { startHandOff } from "../../../workers/client/hand-offs.ts";
import { stopWorker } from "../../../workers/life-cycle/life-cycle.ts";
import { ATTRIBUTES, taskQueue } from "../../../workflows/contract.ts";
import { send } from "../../support/hand-off.ts";
import { workflowBundle } from "../../support/workflows.ts";
import { importCommits, numbers, reservationCommit, workBranch, workCommit } from "./origin.ts";
import { forAll } from "./temporal.ts";

/**
 * Leaves iss-1 to iss-<count> waiting, with no worker running. The first is sent. The rest are real workflows too, but
 * sending each would take an hour, so stand-ins for their first three activities leave what those left for the first.
 */
export async function leaveWaiting(repository, { client, checkout, scope, address }, count) {
  const { attempt: first, title } = await send(repository);
  await stopWorker();
  const plan = await attemptFiles.read(first, "plan");
  const items = numbers(count)
    .slice(1)
    .map((id) => `iss-${id}`);
  importCommits(
    repository,
    items.flatMap((item) => [reservationCommit(item, false), workCommit(item, plan.base)]),
  );

  const itemOf = new Map();
  const activities = {
    async check(id) {
      const branch = workBranch(itemOf.get(id));
      await attemptFiles.write(id, "plan", { ...plan, branch });
      const facts = { title, connector: plan.connector, attempt: id, branch };
      return { facts, deadlineMs: plan.deadlineMs, collect: "auto" };
    },
    reserve: async () => LONGEST_LEASE_MS,
    async launch(id) {
      const session = { id: `s-${id}`, link: "https://host.example/s" };
      await attemptFiles.write(id, "reservation", { commit: plan.base });
      await attemptFiles.write(id, "launch", { startedAt: new Date().toISOString(), session });
      return session;
    },
  };
  const connection = await NativeConnection.connect({ address });
  const worker = await Worker.create({ connection, taskQueue: taskQueue(scope.home), workflowBundle, activities });
  await worker.runUntil(async () => {
    await forAll(items, async (item) => {
      const request = await recordRequest(checkout, { kind: "send", item, allowToolingChanges: false });
      itemOf.set(request.id, item);
      await startHandOff({ client, scope }, request);
    });
    const working = () => client.workflow.count(`${ATTRIBUTES.state.name} = 'working' AND ExecutionStatus = 'Running'`);
    await expect.poll(working, { interval: 1000, timeout: 3_000_000 }).toMatchObject({ count });
  });
  await connection.close();
}

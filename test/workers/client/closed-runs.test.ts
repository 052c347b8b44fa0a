import { expect, onTestFinished, test, vi } from "vitest";
import { Progress } from "../../../domain/hand-off/progress.ts";
import { listKeepingClosed } from "../../../workers/client/closed-runs.ts";
import { listWorkflows } from "../../../workers/client/workflows.ts";
import { HAND_OFF, handOffOptions } from "../../../workflows/contract.ts";
import { HOUR, randomId, workflowServer } from "../../support/workflows.ts";

const server = workflowServer({ isOrdinary: true });

test("with the closed runs kept, a listing is still the server's own", async () => {
  const { client } = server.env;
  const query = `WorkflowType = '${HAND_OFF}'`;
  const start = (item) =>
    client.workflow.start(
      HAND_OFF,
      handOffOptions({ home: "a", origin: "b", request: randomId(), item, from: "check" }, new Date()),
    );
  const inOrder = (runs) => runs.toSorted((one, other) => one.startedAt - other.startedAt);
  const describe = ({ progress, isOpen }) => `${progress.item} ${isOpen ? "open" : "closed"}`;
  const fromServer = async () => inOrder(await listWorkflows(client, query, Progress));
  const calls = vi.spyOn(client.workflowService, "listWorkflowExecutions");
  onTestFinished(() => vi.useRealTimers());

  /** Lists at `now`, once the server shows these runs. Gives how many of them the server had to send. */
  async function expectListed(now, ...expected) {
    await expect.poll(async () => (await fromServer()).map(describe)).toEqual(expected);
    const own = await fromServer();
    calls.mockClear();
    vi.setSystemTime(now);
    const listing = listKeepingClosed(client, query);
    vi.useRealTimers();
    expect(inOrder(await listing)).toEqual(own);
    return calls.mock.settledResults.flatMap(({ value }) => value.executions).length;
  }

  const [first, second] = [await start("iss-1"), await start("iss-2")];
  await first.terminate();
  const justAfterFirst = (await first.describe()).closeTime.getTime() + 2001;
  expect(await expectListed(justAfterFirst, "iss-1 closed", "iss-2 open")).toBe(2);
  expect(await expectListed(justAfterFirst, "iss-1 closed", "iss-2 open")).toBe(1);

  await second.terminate();
  const third = await start("iss-3");
  const later = Date.now() + HOUR;
  expect(await expectListed(later, "iss-1 closed", "iss-2 closed", "iss-3 open")).toBe(2);

  // To the last listing, this run closed long before, and visibility has only now caught up.
  await third.terminate();
  expect(await expectListed(later, "iss-1 closed", "iss-2 closed", "iss-3 closed")).toBe(3);
  expect(await expectListed(later, "iss-1 closed", "iss-2 closed", "iss-3 closed")).toBe(0);

  const workflowExecution = { workflowId: first.workflowId };
  await client.workflowService.deleteWorkflowExecution({ namespace: "default", workflowExecution });
  expect(await expectListed(later, "iss-2 closed", "iss-3 closed")).toBe(2);
});

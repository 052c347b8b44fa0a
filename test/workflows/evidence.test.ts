import { expect, test } from "vitest";
import { reasonFor } from "../../domain/refusal.ts";
import { EVIDENCE, evidenceOptions } from "../../workflows/contract.ts";
import { recordHistory } from "../support/histories.ts";
import { failure, randomId, workflowServer } from "../support/workflows.ts";

const server = workflowServer();

/** Runs the workflow to its end, and gives the code of each fault that it gave up on. */
async function faultsOf(name, gatherEvidence) {
  const codes = [];
  const giveUpEvidence = async (_, code) => {
    codes.push(code);
  };
  await server.withWorker({ gatherEvidence, giveUpEvidence }, async (home) => {
    const handle = await server.env.client.workflow.start(EVIDENCE, evidenceOptions(home, randomId()));
    await handle.result();
    await recordHistory(`evidence-${name}`, handle);
  });
  return codes;
}

test("evidence that was gathered is not given up", async () => {
  const requests = [];
  expect(await faultsOf("gathered", async (request) => requests.push(request))).toEqual([]);
  expect(requests).toHaveLength(1);
});

test("a fault that keeps the tests from running is recorded, and the workflow ends well", async () => {
  const refuse = async () => {
    throw failure(reasonFor("sandbox-unavailable", {}));
  };
  expect(await faultsOf("given-up", refuse)).toEqual(["sandbox-unavailable"]);
});

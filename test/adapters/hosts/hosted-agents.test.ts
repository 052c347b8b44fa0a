import { describe, expect, test } from "vitest";
import { refused } from "../../support/forge.ts";
import { HOSTED_KINDS, KEY } from "../../support/hosted-agents.ts";
import { hosted } from "../../support/hosts.ts";

const USED = {
  anthropic: { usd: 1.25, inputTokens: 7, outputTokens: 3 },
  cursor: { usd: 1.25, inputTokens: 7, outputTokens: 3 },
  copilot: { usd: 1.25, inputTokens: null, outputTokens: null },
};

describe.each(HOSTED_KINDS)("%s", (kind) => {
  test("finds its session after a lost answer, and tells a queue, a question and a spent plan from work", async () => {
    const { service, send, call } = await hosted(kind);
    service.launchAnswer = "hang up";
    const session = await send();
    const after = (change) => change() && call("status", session);
    expect(service.launches).toHaveLength(1);
    expect((await call("status", session)).usage?.usd ?? null).toBe(null);
    service.use?.();
    expect(await after(service.queue)).toEqual({ state: "queued", usage: USED[kind] });
    // Cursor's agent ends its run to ask.
    if (service.wait)
      expect(await after(service.wait)).toMatchObject({ state: "waiting", detail: expect.stringContaining("waits") });
    expect(await after(service.runOut)).toMatchObject({ state: "ended", retryAt: null });
  });
});

test("a budget's cap goes to Managed Agents in cents, and a refusal quotes neither token", async () => {
  const { service, send, more } = await hosted("anthropic");
  more.maxUsd = 1.13;
  service.launchAnswer = { status: 400, body: { error: { message: `Not ${KEY}, nor stand-in-token.` } } };
  await expect(send()).rejects.toMatchObject(refused("host-refused", { detail: "HTTP 400 Not <token>, nor <token>." }));
  expect(service.launches[0].budget.max_list_cost).toEqual({ amount: "113", currency: "USD" });
});

test("Cursor works on the item's branch, and an agent that it has already is this attempt's", async () => {
  const { service, send } = await hosted("cursor");
  const first = await send();
  expect(service.launches[0]).toMatchObject({ repos: [{ startingRef: "cursor/abcd-wip/iss-1" }], autoCreatePR: false });
  service.launchAnswer = { status: 409, body: { error: { code: "agent_id_conflict", message: "Taken." } } };
  expect(await send()).toEqual(first);
  service.launchAnswer = { status: 400, body: { code: "integration_not_connected", message: "No." } };
  await expect(send()).rejects.toMatchObject(refused("host-lacks-repository"));
});

test("Jules is asked for no plan and no pull request, and a repository that it lacks is refused beforehand", async () => {
  const { service, send, call } = await hosted("jules");
  await send();
  expect(service.launches).toMatchObject([
    { requirePlanApproval: false, automationMode: "AUTOMATION_MODE_UNSPECIFIED" },
  ]);
  service.routes["GET /sources"] = () => ({});
  await expect(call("prepare")).rejects.toMatchObject(refused("host-lacks-repository"));
});

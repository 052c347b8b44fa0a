import { expect, test } from "vitest";
import { githubActions } from "../../../../adapters/hosts/github-actions/github-actions.ts";
import { refused } from "../../../support/forge.ts";
import { ATTEMPT, actions, BRIEF, WORKFLOW } from "../../../support/hosts.ts";

test.each([204, 502])("after HTTP %i, the run is found by its title once it is listed", async (status) => {
  const { github, run, send, dispatches } = await actions();
  const other = { ...run, id: 76, display_title: "abcd iss-1 ffffffffffffffff" };
  github.route("POST", `${WORKFLOW}/dispatches`, { status });
  github.route("GET", `${WORKFLOW}/runs`, {
    body: { workflow_runs: [other, { ...run, display_title: `abcd iss-1 ${ATTEMPT}` }] },
  });
  github.route("GET", `${WORKFLOW}/runs`, { body: { workflow_runs: [other] } }, { times: 1 });
  expect(await send()).toEqual({ id: "77", link: run.html_url });
  expect(dispatches().map(({ body }) => body)).toEqual([
    { ref: "trunk", inputs: { item: "iss-1", attempt: ATTEMPT, brief: BRIEF }, return_run_details: true },
  ]);
});

test("a server that refuses return_run_details is asked once more, without it", async () => {
  const { github, run, send, dispatches } = await actions();
  github.route("POST", `${WORKFLOW}/dispatches`, ({ body }) =>
    body.return_run_details ? { status: 400, body: { message: "No." } } : { status: 204 },
  );
  github.route("GET", `${WORKFLOW}/runs`, {
    body: { workflow_runs: [{ ...run, display_title: `abcd iss-1 ${ATTEMPT}` }] },
  });
  expect([(await send()).id, dispatches().map(({ status }) => status)]).toEqual(["77", [400, 204]]);
});

test("a dispatch that GitHub turns down is a refusal", async () => {
  const { github, launch } = await actions();
  await expect(launch("x".repeat(65_536))).rejects.toMatchObject(refused("brief-too-long"));
  const codes = {
    401: "forge-login",
    403: "forge-refused",
    404: "forge-not-found",
    422: "forge-refused",
    429: "forge-rate-limited",
  };
  for (const [status, code] of Object.entries(codes)) {
    github.route("POST", `${WORKFLOW}/dispatches`, { status: Number(status), body: { message: "No." } });
    await expect(launch()).rejects.toMatchObject(refused(code, { detail: "No." }));
  }
});

test("a disabled or unpushed workflow is refused beforehand", async () => {
  const { github, call } = await actions();
  github.route("GET", WORKFLOW, { body: { state: "disabled_manually" } });
  await expect(call("prepare")).rejects.toMatchObject({
    detail: expect.stringContaining("gh workflow enable abcd-actions.yml"),
  });
  github.route("GET", WORKFLOW, { status: 404, body: {} });
  await expect(call("prepare")).rejects.toMatchObject(refused("setup-unpushed"));
});

test("a refused cancel counts only if the run has ended, and a new state is unknown", async () => {
  const { github, run, call } = await actions();
  github.route("POST", "actions/runs/77/cancel", { status: 409, body: {} });
  run.status = "hibernating";
  expect(await call("status", { id: "77" })).toEqual({ state: "unknown" });
  await expect(call("cancel", { id: "77" })).rejects.toMatchObject(refused("forge-refused"));
  Object.assign(run, { status: "completed", conclusion: "failure" });
  await call("cancel", { id: "77" });
  expect(await call("status", { id: "77" })).toEqual({
    state: "ended",
    detail: `The run ended as failure: ${run.html_url}`,
  });
});

test("init and doctor name the secret until it is there", async () => {
  const { github, within, repository, ask, driver } = await actions();
  const offer = (agent) => within(() => githubActions.offer(repository.root, { agent }));
  expect(await offer("aider")).toMatchObject({ settings: undefined, isReady: false });
  expect(await offer("codex")).toEqual({
    settings: { agent: "codex" },
    isReady: false,
    advice: [expect.stringContaining("gh secret set OPENAI_API_KEY")],
  });
  expect(await ask("diagnose")).toMatchObject([{ status: "ok" }, { status: "warn" }]);
  github.route("GET", "actions/secrets/ANTHROPIC_API_KEY", { body: {} });
  expect(await offer()).toEqual({ settings: { agent: "claude" }, isReady: true, advice: [] });
  expect(await ask("diagnose")).toMatchObject([{ status: "ok" }, { status: "ok" }]);
  expect(within(driver.senderLogin, { GITHUB_ACTOR: "owner", GITHUB_TRIGGERING_ACTOR: "stranger" })).toBe("owner");
});

test("a run that has ended gives the usage that its last notice names", async () => {
  const { github, run, call } = await actions();
  const notice = (title, message) => ({ title, message });
  github.route("GET", "actions/runs/77/jobs", { body: { jobs: [{ id: 5 }] } });
  github.route("GET", "check-runs/5/annotations", {
    body: [notice("abcd usage", "usd=1.25 input_tokens=7"), notice(null, "usd=9")],
  });
  expect((await call("status", { id: "77" })).usage).toBeUndefined();
  run.status = "completed";
  expect((await call("status", { id: "77" })).usage).toEqual({ usd: 1.25, inputTokens: 7, outputTokens: null });
});

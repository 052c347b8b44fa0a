import { expect, test } from "vitest";
import * as z from "zod";
import { environment, inScope } from "../../../../adapters/system/scope.ts";
import { exitCodeOf } from "../../../../domain/refusal.ts";
import { refused, withForge } from "../../../support/forge.ts";

const Login = z.object({ login: z.string() });
const Titled = z.object({ title: z.string() });
const statuses = (github) => github.requests.map(({ status }) => status);

test(
  "reads and writes through gh, with a pinned version and the body as it is",
  withForge(async ({ github, api, withVariables }) => {
    const title = "$(touch x) `y` @z {owner} ünï";
    expect(await api.send("POST", "issues", { title }, Titled)).toEqual({ title });
    expect(await api.send("PATCH", "issues/1", { title: "New" }, Titled)).toEqual({ title: "New" });
    expect(await api.get("", z.object({ full_name: z.string() }))).toEqual({ full_name: "owner/project" });
    const colourful = { CLICOLOR_FORCE: "1", GH_FORCE_TTY: "80", GH_DEBUG: "api" };
    expect(await withVariables(colourful, () => api.get("/user", Login))).toEqual({ login: "owner" });
    expect(github.requests[0].headers["x-github-api-version"]).toBe("2022-11-28");

    github.route("POST", "dispatches", { status: 204 });
    expect(await api.send("POST", "dispatches", undefined, z.undefined())).toBeUndefined();
  }),
);

test(
  "asks again conditionally, for the same login only, and sees a change",
  withForge(async ({ github, api, withVariables }) => {
    await github.owner.issue("Old");
    await api.get("issues/1", Titled);
    expect(await api.get("issues/1", Titled)).toEqual({ title: "Old" });
    await withVariables({ GH_TOKEN: github.stranger.token }, () => api.get("issues/1", Titled));
    await github.owner.api("PATCH", "issues/1", { title: "New" });
    expect(await api.get("issues/1", Titled)).toEqual({ title: "New" });
    expect(statuses(github)).toEqual([200, 304, 200, 200]);
  }),
);

test(
  "finds a page that starts after a full, unchanged one",
  withForge(async ({ github, api }) => {
    const count = async () => (await api.list("issues/1/comments", z.unknown())).length;
    await github.owner.issue("Busy");
    for (let n = 0; n < 100; n++) await github.owner.comment(1, `Comment ${n}`);
    expect(await count()).toBe(100);
    await github.owner.comment(1, "One more");
    expect([await count(), await count()]).toEqual([101, 101]);
    expect(statuses(github)).toEqual([200, 200, 200, 304, 304]);
  }),
);

test(
  "takes only the query from a link, and refuses a list that never ends",
  withForge(async ({ github, api }) => {
    const link = '<http://other.localhost/repositories/7/labels?after=abc>; rel="next"';
    github.route("GET", "labels", { headers: { link }, body: [1] });
    await expect(api.list("labels", z.number())).rejects.toMatchObject(refused("forge-list-too-long"));
    expect(github.requests).toHaveLength(50);
    expect(github.requests[1]).toMatchObject({ host: "api.github.localhost", query: { after: "abc" } });
  }),
);

test(
  "each failure of a write has its refusal, and none is sent twice",
  withForge(async ({ github, api }) => {
    const invalid = { message: "Validation Failed", errors: [{ message: "title is too long" }] };
    const failures = [
      [{ status: 401, body: { message: "Bad credentials" } }, "forge-login", "Bad credentials"],
      [{ status: 403, body: "is not enabled for this session" }, "forge-refused", "is not enabled for this session"],
      [{ status: 404, body: { message: "Not Found" } }, "forge-not-found", "Not Found"],
      [{ status: 410, body: { message: "Issues are disabled" } }, "forge-not-found", "Issues are disabled"],
      [{ status: 422, body: invalid }, "forge-refused", "Validation Failed: title is too long"],
      [{ status: 502, body: "<h1>Bad gateway</h1>" }, "forge-unreachable", "HTTP 502"],
      [{ status: 201, body: { title: 7 } }, "forge-unreachable", "title"],
      ["hang up", "forge-unreachable", "EOF"],
    ];
    for (const [answer, code, words] of failures) {
      github.route("POST", "issues", answer);
      const sent = api.send("POST", "issues", { title: "A" }, Titled);
      await expect(sent).rejects.toMatchObject(refused(code, { detail: expect.stringContaining(words) }));
    }
    expect(github.requests).toHaveLength(failures.length);
  }),
);

test(
  "tells a missing gh from a missing login",
  withForge(async ({ api, machine, withVariables }) => {
    const failure = (variables) =>
      withVariables(variables, () => api.get("/user", Login)).catch(({ reason }) => reason);
    expect(await failure({ PATH: machine.folder })).toMatchObject({ code: "gh-missing" });
    expect(exitCodeOf(await failure({ GH_TOKEN: undefined }))).toBe(4);
    expect(exitCodeOf(await failure({ GH_TOKEN: "expired" }))).toBe(4);
  }),
);

test(
  "waits out a short rate limit, a bounded number of times",
  withForge(async ({ github, api }) => {
    const limited = { status: 429, headers: { "retry-after": "1" } };
    github.route("POST", "issues", limited, { times: 1 });
    await api.send("POST", "issues", { title: "A" }, Titled);
    github.route("GET", "/user", limited);
    await expect(api.get("/user", Login)).rejects.toMatchObject(refused("forge-rate-limited"));
    expect(statuses(github)).toEqual([429, 201, 429, 429, 429]);
  }),
);

test(
  "a long rate limit silences that login, and no other",
  withForge(async ({ github, api, withVariables }) => {
    const reset = Math.floor(Date.now() / 1000) + 1800;
    const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset };
    github.route("GET", "/user", { status: 403, headers }, { times: 1 });
    const { reason } = await api.get("/user", Login).catch((error) => error);
    expect(reason.code).toBe("forge-rate-limited");
    expect(Date.parse(/until (\S+)\./.exec(reason.message)[1])).toBeGreaterThanOrEqual(reset * 1000);
    await expect(api.send("POST", "issues", { title: "A" }, Titled)).rejects.toMatchObject({ reason });
    await withVariables({ GH_TOKEN: github.collaborator.token }, () => api.get("/user", Login));
    expect(statuses(github)).toEqual([403, 200]);
  }),
);

test(
  "cancelling ends a call that is still waiting for its answer",
  withForge(async ({ github, api }) => {
    const cancel = new AbortController();
    github.route("GET", "/user", () => new Promise(() => cancel.abort(new Error("Cancelled"))));
    const asked = inScope({ environment: environment(), signal: cancel.signal }, () => api.get("/user", Login));
    await expect(asked).rejects.toThrow("Cancelled");
  }),
);

import { expect, test } from "vitest";
import { openCheckout } from "../../adapters/git/checkout.ts";
import { sweepLogins } from "../../app/away.ts";
import { actions, box, claudeBy, claudeByRoutine, installClaude, SIGNED_IN } from "../support/hosts.ts";

const [NOW, UNTIL] = [new Date("2090-01-02T00:00:00Z"), new Date("2090-01-04T00:00:00Z")];

async function swept(host) {
  const stalls = await host.within(async () =>
    sweepLogins(await openCheckout(host.repository.root), [host], NOW, UNTIL),
  );
  expect(JSON.stringify(stalls)).not.toMatch(/ROUTINE_TOKEN|sk-ant|_API_KEY|as-owner/);
  expect(host.briefs()).toEqual([]);
  return stalls.map(({ status, subject, why }) => `${status} ${subject}: ${why}`);
}

test("a host's login that lasts is not listed, and one that does not say is unknown", async () => {
  const host = await claudeBy("self-hosted");
  const sweptWith = (fields) => {
    installClaude(host.machine, { account: { ...SIGNED_IN, ...fields } });
    return swept(host);
  };
  const login = (status, expiry, what) => [
    `${status} connector claude: host-login (scope model-service; expiry ${expiry}) ${what}.`,
  ];
  expect(await sweptWith({ loginExpiresAt: "2090-01-05T00:00:00Z" })).toEqual([]);
  expect(await sweptWith({})).toEqual(login("unknown", "unknown", "may not last"));
  const past = "2090-01-01T00:00:00Z";
  expect(await sweptWith({ loginExpiresAt: past })).toEqual(login("stalls", past, "has expired"));
  for (const fields of [{ loggedIn: false }, { authMethod: "api_key" }])
    expect(await sweptWith(fields)).toEqual(login("stalls", "unknown", "is missing, or is not accepted"));
  installClaude(host.machine, { version: "2.0.0" });
  expect((await swept(host))[0]).toMatch(/^stalls .* "claude tool" fails/);
});

test("a token is unknown or missing, and where it is kept is not said", async () => {
  const host = await claudeByRoutine();
  expect(await swept(host)).toEqual([expect.stringMatching(/^unknown .*host-login/)]);
  delete host.machine.env.ROUTINE_TOKEN;
  expect(await swept(host)).toEqual([expect.stringMatching(/^stalls .*is missing/)]);
});

test("a connector that cannot be asked is unknown, not fine", async () => {
  expect(await swept(await box())).toEqual([expect.stringMatching(/^unknown connector box: host-login/)]);
});

test("gh's token is named by the expiry that GitHub gives, and git's is unknown", async () => {
  const host = await actions();
  const about = async (subject) => (await swept(host)).filter((line) => line.includes(` ${subject}: `));
  expect(await swept(host)).toEqual(
    ["connector actions: The check", "connector actions: model-service-key", "gh: forge-token", "git: forge-token"].map(
      (start) => expect.stringContaining(`unknown ${start}`),
    ),
  );
  const headers = { "GitHub-Authentication-Token-Expiration": "2090-01-03 10:00:00 -0500" };
  host.github.route("GET", "", { headers, body: {} });
  expect(await about("gh")).toEqual([
    "stalls gh: forge-token (scope issues, pull-requests; expiry 2090-01-03T10:00:00-05:00) expires before then.",
  ]);
  host.github.route("GET", "", { status: 401, body: { message: "Bad credentials" } });
  expect(await about("gh")).toEqual([expect.stringMatching(/^stalls .*is not accepted/)]);
});

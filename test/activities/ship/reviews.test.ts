import { expect, onTestFinished, test, vi } from "vitest";
import { pushHead } from "../../../activities/ship/push.ts";
import { review } from "../../../activities/ship/reviews.ts";
import { openCheckout } from "../../../adapters/git/checkout.ts";
import { recordRequest } from "../../../adapters/home/requests.ts";
import { shipFiles } from "../../../adapters/home/ships.ts";
import { inScope } from "../../../adapters/system/scope.ts";
import { refused } from "../../support/forge.ts";
import { testMachine } from "../../support/scratch.ts";

const configWith = (run) => ({
  ".abcd/cloud.json": JSON.stringify({ version: 1, gates: [], review: { reviewers: [{ name: "second", run }] } }),
});

test("the default branch's reviewer answers once a ship, and its block stands until it gives another verdict", async () => {
  const machine = testMachine();
  vi.stubEnv("ABCD_HOME", machine.home);
  onTestFinished(() => vi.unstubAllEnvs());
  const repository = machine.repository(configWith('echo "$ANSWER"'));
  const base = repository.git("rev-parse", "HEAD");
  const landing = repository.commit(configWith("echo No findings."));
  const saying = (ANSWER, work) => inScope({ environment: { ...machine.env, ANSWER } }, work);
  const verdictOf = async (request, answer) => (await saying(answer, () => review(request, "second"))).result;
  const newShip = (head = landing) =>
    saying("", async () => {
      const request = await recordRequest(await openCheckout(repository.root), {
        ...{ kind: "ship", item: "iss-1", head, branch: "collect/iss-1", landing, report: null },
        ...{ gatesAt: base, staysDraft: false, pushesEarly: false },
      });
      const plan = { base, defaultBranch: "trunk", title: "", footprint: [], reviewers: ["second"], bots: [] };
      await shipFiles.write(request.id, "plan", plan);
      return request;
    });

  const first = await newShip();
  expect([await verdictOf(first, "[P0] Bad."), await verdictOf(first, "No findings.")]).toEqual([
    "blocking",
    "blocking",
  ]);
  await expect(saying("", () => pushHead(first))).rejects.toMatchObject(refused("not-authorised"));
  const signed = repository.git("commit-tree", "-p", base, "-m", "The same work", `${landing}^{tree}`);
  expect(await verdictOf(await newShip(signed), "Out of credit.")).toBe("blocking");
  expect(await verdictOf(await newShip(), "No findings.")).toBe("clean");
});

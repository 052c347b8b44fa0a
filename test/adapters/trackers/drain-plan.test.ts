import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openCheckout } from "../../../adapters/git/checkout.ts";
import { fetchOrigin } from "../../../adapters/git/fetch.ts";
import { planDrain } from "../../../adapters/trackers/drain-plan.ts";
import { DECISIONS_FOLDER } from "../../../domain/drain/rule.ts";
import { drainRule, intent, issue } from "../../support/records.ts";
import { testMachine } from "../../support/scratch.ts";

async function opened(repository) {
  const checkout = await openCheckout(repository.root);
  return [checkout, await fetchOrigin(checkout)];
}

const finding = (related_intents) => ({
  category: "inconsistency",
  source: "agent-finding",
  found_during: '"abcd intent consistency, finding 3"',
  related_intents,
});

test("plans from origin's records and tags, and judges one issue the same way", async () => {
  const mine = testMachine().repository({
    ...drainRule(),
    ...issue(1, { blocked_by: "[iss-2]" }),
    ...issue(2, { blocked_by: "[iss-3, iss-404]" }),
    ...issue(3, { state: "resolved" }),
    ...issue(4, { decison_needed: "yes" }),
    ...issue(5, { decision_needed: '""' }),
    ...issue(6, { related_intents: "[itd-1]" }),
    ...issue(7, finding("[itd-1, itd-404]")),
    ...issue(8, finding("[itd-1]")),
    ...issue(9, finding("[itd-2]")),
    ...issue(10, { deferred_after: "v1.0.0" }),
    ...issue(11, { deferred_after: "v1.1.0" }),
    ...issue(12),
    ...issue(12, { state: "wontfix" }),
    ...issue(13, { remedy: undefined }),
    ...intent(1, { related_issues: "[iss-8]" }),
    ...intent(2, { related_issues: "[" }),
  });
  mine.originGit("tag", "-a", "-m", "Release", "v1.1.0", "trunk");
  mine.git("tag", "v2.0.0");
  mine.commit({ ...issue(13), ...issue(14) });
  const [checkout, origin] = await opened(mine);

  const { rule, dispositions } = await planDrain(checkout, origin);
  expect(dispositions.map((each) => `${each.id} ${each.rule}`)).toEqual([
    ...["iss-7 fields", "iss-2 fields", "iss-10 fields", "iss-1 blocked", "iss-4 unreadable", "iss-5 decision-needed"],
    ...[
      "iss-6 promoted",
      "iss-8 promoted",
      "iss-9 unreadable",
      "iss-11 deferred",
      "iss-12 unreadable",
      "iss-13 remedy",
    ],
  ]);
  for (const disposition of dispositions)
    expect(await planDrain(checkout, origin, disposition.id)).toMatchObject({ rule, dispositions: [disposition] });
  for (const id of ["iss-3", "iss-14", "itd-1"])
    expect(await planDrain(checkout, origin, id)).toMatchObject({ rule, dispositions: [] });
});

test("asks for tags only when a record has a deferral, and refuses without them", async () => {
  const mine = testMachine().repository({ ...drainRule(), ...issue(1) });
  const [checkout, before] = await opened(mine);
  mine.publish(issue(2, { deferred_after: "v1.0.0" }));
  const after = await fetchOrigin(checkout);
  rmSync(mine.origin, { recursive: true });

  expect((await planDrain(checkout, before)).dispositions).toHaveLength(1);
  expect((await planDrain(checkout, after, "iss-1")).dispositions[0].outcome).toBe("eligible");
  await expect(planDrain(checkout, after)).rejects.toMatchObject({ reason: { code: "release-tags-unreadable" } });
});

test("an unpushed rule is no rule, and a link among the decisions refuses", async () => {
  const mine = testMachine().repository(issue(1));
  mine.commit(drainRule());
  await expect(planDrain(...(await opened(mine)))).rejects.toMatchObject({ reason: { code: "no-drain-rule" } });
  symlinkSync("elsewhere", join(mine.root, DECISIONS_FOLDER, "more"));
  mine.publish();
  await expect(planDrain(...(await opened(mine)))).rejects.toThrow("adrs/more is a symbolic link");
});

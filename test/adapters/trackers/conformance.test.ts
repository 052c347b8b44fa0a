import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fetchOrigin } from "../../../adapters/git/fetch.ts";
import { trackerOf, trackers } from "../../../adapters/trackers/registry.ts";
import { refused } from "../../support/forge.ts";
import { withCheckout } from "../../support/pulls.ts";
import { issue } from "../../support/records.ts";

const RULE = { githubLabel: "agents" };

/** For each tracker: the ids of its first item and of a missing one, and how a person writes and closes the first. */
const TRACKERS = {
  ledger: {
    ids: ["iss-1", "iss-2"],
    write: ({ repository }, body) => repository.publish(issue(1, { body: `The total\n\n${body}` })),
    close({ repository }) {
      rmSync(join(repository.root, Object.keys(issue(1))[0]));
      repository.publish(issue(1, { state: "resolved", resolution: "Mended" }));
    },
  },
  issues: {
    ids: ["gh-1", "gh-2"],
    async write({ github: { owner } }, body) {
      const isNew = (await owner.api("GET", "issues")).length === 0;
      await owner.api(isNew ? "POST" : "PATCH", isNew ? "issues" : "issues/1", {
        title: "The total",
        body,
        labels: ["agents"],
      });
    },
    close: ({ github }) => github.owner.api("PATCH", "issues/1", { state: "closed" }),
  },
};

test("every tracker is in this suite", () => {
  expect(Object.keys(TRACKERS)).toEqual(trackers.map(({ name }) => name));
});

describe.each(trackers)("$name", (tracker) => {
  const {
    ids: [id, missing],
    write,
    close,
  } = TRACKERS[tracker.name];
  const stateIn = async ({ checkout }) => tracker.readState(checkout, (await fetchOrigin(checkout)).base, id);

  test("alone owns its ids", () => {
    expect(trackers.filter((each) => each.owns(id))).toEqual([trackerOf(id)]);
    expect(trackerOf(id)).toBe(tracker);
  });

  test(
    "gives an open item the same way to every reader, and refuses a missing one",
    withCheckout(async (world) => {
      await write(world, "It is off by one.");
      const [{ checkout }, origin] = [world, await fetchOrigin(world.checkout)];
      const item = await tracker.readSendable(checkout, origin, id, false);
      expect(item).toMatchObject({
        id,
        title: "The total",
        text: expect.stringContaining("off by one"),
        footprint: [expect.any(String)],
      });
      expect(await tracker.readOpen(checkout, origin, id)).toEqual(item);
      expect((await tracker.preview(checkout, id)).text).toBe(item.text);
      expect(await stateIn(world)).toEqual({ isClosed: false, record: item.record });
      expect(await tracker.readCriteria(checkout, origin, id)).toEqual(expect.any(Array));

      const candidates = await tracker.listCandidates(checkout, origin, RULE);
      expect([candidates.facts.map((facts) => facts.id), candidates.titleOf(id)]).toEqual([[id], item.title]);
      expect(await candidates.readItems([id, missing])).toEqual([item]);
      await expect(tracker.readSendable(checkout, origin, missing, false)).rejects.toMatchObject(
        refused(expect.stringMatching(/unknown|missing/)),
      );
    }),
  );

  test(
    "tells when an item is changed or closed, and then offers it to nobody",
    withCheckout(async (world) => {
      await write(world, "It is off by one.");
      const before = await stateIn(world);
      await write(world, "It is off by two.");
      expect((await stateIn(world)).record).not.toBe(before.record);

      await close(world);
      const [{ checkout }, origin] = [world, await fetchOrigin(world.checkout)];
      expect((await stateIn(world)).isClosed).toBe(true);
      expect((await tracker.listCandidates(checkout, origin, RULE)).facts).toEqual([]);
      for (const read of [tracker.readSendable, tracker.readOpen])
        await expect(read(checkout, origin, id, false)).rejects.toMatchObject(
          refused(expect.stringMatching(/finished|closed/)),
        );
    }),
  );
});

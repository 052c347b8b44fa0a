import { describe, expect, test } from "vitest";
import { forgeKinds } from "../../../adapters/forges/registry.ts";
import { openCheckout } from "../../../adapters/git/checkout.ts";
import { withCheckout } from "../../support/pulls.ts";
import { takePulls } from "../../support/ship.ts";

/** For each kind: how to run a test against it, and the things that only other people can do there. */
const FORGES = {
  github: (work) =>
    withCheckout(({ github, checkout, machine }) => {
      takePulls(github);
      return work({
        checkout,
        machine,
        commentAsOutsider: (number, body) => github.stranger.comment(number, body),
        label: (number, name) => github.owner.api("PATCH", `issues/${number}`, { labels: [name] }),
        close: (number) => github.owner.api("PATCH", `issues/${number}`, { state: "closed" }),
      });
    }),
};

test("every kind of forge is in this suite", () => {
  expect(Object.keys(FORGES)).toEqual(forgeKinds.map(({ name }) => name));
});

describe.each(forgeKinds)("$name", (kind) => {
  const withForge = (work) => FORGES[kind.name](async (world) => work(await kind.open(world.checkout), world));

  test(
    "knows its own origins, and no other",
    withForge(async (forge, { machine }) => {
      expect(forge).toMatchObject({ host: expect.any(String), repo: expect.stringContaining("/") });
      expect(await kind.open(await openCheckout(machine.repository().root))).toBeUndefined();
    }),
  );

  test(
    "names its account and its login, and holds no token",
    withForge(async (forge) => {
      expect(await forge.readAccount()).toMatchObject({
        login: expect.any(String),
        email: expect.stringContaining("@"),
      });
      expect(Object.keys(await forge.readLogin()).sort()).toEqual(["expiry", "fix", "kind", "scope"]);
    }),
  );

  test(
    "an issue is created, found by its label while it is open, and told from a missing one",
    withForge(async (forge, { label, close }) => {
      const { number, url } = await forge.createIssue({ title: "A title", body: "A body" });
      await label(number, "For agents");
      expect(await forge.findIssue(number)).toMatchObject({
        title: "A title",
        body: "A body",
        url,
        author: "maintainer",
        isOpen: true,
        isPullRequest: false,
      });
      expect([await forge.listLabelledIssues("For agents"), await forge.listBlockers(number)]).toEqual([[number], []]);
      await close(number);
      expect([(await forge.findIssue(number)).isOpen, await forge.listLabelledIssues("For agents")]).toEqual([
        false,
        [],
      ]);
      expect([await forge.isPullRequest(number), await forge.findIssue(number + 1)]).toEqual([false, undefined]);
    }),
  );

  test(
    "a comment is posted once, reads back as it was written, and says who wrote it",
    withForge(async (forge, { commentAsOutsider }) => {
      const { number } = await forge.createIssue({ title: "T", body: "" });
      expect(await forge.postComment(number, "Once")).toEqual(await forge.postComment(number, "Once"));
      await commentAsOutsider(number, "Hello");
      const comments = [
        { body: "Once", author: "maintainer", isByAbcd: true },
        { body: "Hello", author: "outsider", isByAbcd: false },
      ];
      expect(await forge.listComments(number)).toMatchObject(comments);
      expect(await forge.pollComments(number)).toMatchObject(comments);
    }),
  );

  test(
    "a draft is opened, found by its branch, edited and marked ready",
    withForge(async (forge) => {
      expect(await forge.findOpenPull("work")).toBeUndefined();
      const { number } = await forge.createPull({
        title: "T",
        body: "First",
        head: "work",
        base: "trunk",
        draft: true,
      });
      const pull = await forge.findOpenPull("work");
      expect(pull).toMatchObject({ number, isDraft: true });
      await forge.editPull(number, { body: "Second" });
      await forge.markReady(pull);
      expect(await forge.readPull(number)).toEqual({ ...pull, isDraft: false });
      expect([
        await forge.readDescription(number),

        await forge.isMergedInto(number, "trunk"),
      ]).toEqual(["Second", false]);
      expect([
        await forge.listReviews(number),
        await forge.listReviewComments(number),
        await forge.listFailedChecks(pull.head),
      ]).toEqual([[], [], []]);
    }),
  );
});

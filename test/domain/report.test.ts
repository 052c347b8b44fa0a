import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { branchReport, commentReport, reportOfAttempt } from "../../domain/found-report.ts";
import { HAND_BACK_KINDS } from "../../domain/hand-back-kinds.ts";
import { parseReport, renderReport } from "../../domain/report.ts";
import { reportText } from "../support/hand-off.ts";

const SEED = { seed: 2612, numRuns: 200 };
const CLEAN = reportText({ attempt: "0012e345", finishedAt: "2026-12-01T11:30:00Z" });

test("whatever an agent writes in its sections, the frontmatter reads back as it was, and the summary is one inert line", () => {
  const text = fc.oneof(
    fc.string({ unit: "binary" }),
    fc.constantFrom("---\nstate: stopped\n---", "# Heading\n\x1b[2J", "\r\n"),
  );
  const head = fc.record({
    item: fc.constantFrom("iss-1", "itd-2612251738522586", "gh-7"),
    state: fc.constantFrom("handed-back", "stopped"),
    channel: fc.constantFrom("branch", "issue-comment"),
    finishedAt: fc.constant("2026-12-01T11:30:00Z"),
    attempt: fc.stringMatching(/^[0-9a-f]{16}$/),
    kind: fc.constantFrom(...HAND_BACK_KINDS),
  });
  const property = fc.property(head, fc.record({ did: text, failed: text, needs: text }), (fields, sections) => {
    const report = parseReport(renderReport(fields, sections));
    expect(report).toMatchObject(fields);
    expect(report.summary).not.toMatch(/\p{Cc}/u);
  });
  fc.assert(property, SEED);
});

test.each([
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["trailing spaces", CLEAN.replaceAll("\n", "  \n")],
  ["quoted values", CLEAN.replace(/: (.*)/g, ': "$1"')],
  ["an unknown key", CLEAN.replace("item:", "model: x\nitem:")],
])("a report with %s reads as a clean one", (_, text) => {
  expect(parseReport(text)).toMatchObject({
    item: "iss-1",
    attempt: "0012e345",
    finishedAt: "2026-12-01T11:30:00Z",
    summary: "Mended the total.",
  });
});

test.each([
  ["no frontmatter", "Done.", "no frontmatter"],
  ["frontmatter past line 10", CLEAN.replace("item:", "a: 1\nb: 1\nc: 1\nd: 1\nitem:"), "line 10"],
  ["an unknown state", CLEAN.replace("handed-back", "done"), "no valid state"],
  ["a repeated key", CLEAN.replace("channel:", "state: stopped\nchannel:"), "not YAML"],
  ["too many bytes", CLEAN + "é".repeat(33_000), "65536 bytes"],
  ["another item", CLEAN.replace("item: iss-1", "item: iss-2"), "another item"],
  ["the wrong channel", CLEAN.replace("channel: branch", "channel: issue-comment"), "channel"],
])("a report with %s is unreadable, and says why", (_, text, problem) => {
  expect(branchReport("blob", text, "iss-1").problem).toContain(problem);
});

describe("which report ends a wait", () => {
  const attempt = { id: "now", startedAt: "2026-12-01T10:00:00Z", priorReport: "old-blob" };
  const onBranch = (id, fields) =>
    branchReport(id, reportText({ finishedAt: "2026-12-01T11:00:00Z", ...fields }), "iss-1");
  const comment = (author, fields, updatedAt = "2026-12-01T11:00:00Z") =>
    commentReport({ id: 1, author, updatedAt, body: reportText({ channel: "issue-comment", ...fields }) }) ?? [];

  test.each([
    ["this attempt's", onBranch("b", { attempt: "now" }), [], "b"],
    ["a new one with no attempt", onBranch("b"), [], "b"],
    ["a new one that cannot be read", branchReport("b", "?", "iss-1"), [], "b"],
    ["one that was there before the launch", onBranch("old-blob"), [], undefined],
    ["another attempt's", onBranch("b", { attempt: "earlier" }), [], undefined],
    ["a maintainer's comment", undefined, comment("maintainer"), "comment-1"],
    [
      "a maintainer's comment from before the launch",
      undefined,
      comment("maintainer", {}, "2026-12-01T09:00:00Z"),
      undefined,
    ],
    ["a stranger's comment", undefined, comment("outsider", { attempt: "now" }), undefined],
    ["the Actions bot's, with the attempt", undefined, comment("actions", { attempt: "now" }), "comment-1"],
    ["the Actions bot's, without it", undefined, comment("actions"), undefined],
    ["a comment that claims the branch channel", undefined, comment("maintainer", { channel: "branch" }), undefined],
    [
      "the later of two: the comment",
      onBranch("b"),
      comment("maintainer", { finishedAt: "2026-12-01T11:00:01Z" }),
      "comment-1",
    ],
    [
      "the later of two: the branch",
      onBranch("b"),
      comment("maintainer", { finishedAt: "2026-12-01T11:30:00+01:00" }),
      "b",
    ],
  ])("%s", (_, branch, comments, expected) => {
    expect(reportOfAttempt(attempt, branch, [comments].flat())?.id).toBe(expected);
  });

  test("a comment never hands work back", () => {
    expect(comment("maintainer", { state: "handed-back" }).report.state).toBe("stopped");
  });
});

test.each([
  "2026-12-01 11:30:00 +0000",
  "2026-12-01 12:30:00+01",
  "2026-12-01 11:30:00 UTC",
  "2026-12-01T11:30",
  "2026-12-01T06:30:00.000-0500",
  "Tue Dec  1 11:30:00 UTC 2026",
  "Tue, 01 Dec 2026 11:30:00 +0000",
])("a report that is dated %j is read", (date) => {
  const { finishedAt } = parseReport(`---\nitem: iss-1\nstate: stopped\nchannel: branch\nfinished_at: ${date}\n---\n`);
  expect(new Date(finishedAt).toISOString()).toBe("2026-12-01T11:30:00.000Z");
});

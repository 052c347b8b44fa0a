import { expect, test } from "vitest";
import { parseUpdates, requireAdmissible } from "../../../domain/push/verdict.ts";
import { requireMergeable } from "../../../domain/push/wip-guard.ts";
import { renderReservation } from "../../../domain/reservation.ts";

const [A, B, NONE] = ["a", "b", "0"].map((digit) => digit.repeat(40));
const person = { name: "Test Person", email: "person@example.com" };
const work = {
  ...{ id: A, parents: [B], tree: B, author: person, committer: person },
  ...{ message: "Work\n\nAssisted-by: None", paths: ["a.txt"] },
};
const unattributed = { ...work, message: "Work" };
const report = { ...unattributed, paths: [".abcd/work/cloud-reports/iss-1.md"] };
const start = { ...unattributed, parents: [A, B], paths: [] };
const claim = { item: "iss-1", holder: "h", copy: "c", footprint: [], claimedAt: new Date(), expiresAt: new Date() };
const act = { ...work, tree: "4b825dc642cb6eb9a060e54bf8d69288fbee4904", message: renderReservation(claim) };

const WIP = "heads/x/abcd-wip/iss-1";
const RESERVED = "heads/abcd-reserved/iss-1";
const broken = { declared: { problem: "a file is bad" } };
const session = { isSession: true };
const elsewhere = { isOrigin: false };
const receipt = { hasReceipt: true };
const deletion = { is: "deletion" };

function codeOf(rule) {
  try {
    rule();
    return "passes";
  } catch (error) {
    return error.reason.code;
  }
}

test.for([
  ["heads/trunk", { ...receipt, isFastForward: false }, {}, "push-default-branch"],
  ["heads/trunk", deletion, {}, "push-default-branch"],
  ["heads/trunk", { isLanded: true }, elsewhere, "passes"],
  ["heads/trunk", {}, elsewhere, "push-needs-receipt"],
  [WIP, { ...receipt, isFastForward: false }, {}, "push-not-fast-forward"],
  [WIP, { own: [start, work, report] }, session, "passes"],
  [WIP, { own: [unattributed, report] }, {}, "attribution"],
  [WIP, { ...receipt, own: [unattributed] }, {}, "attribution"],
  [WIP, { own: [unattributed] }, { attribution: "any" }, "passes"],
  [`${WIP}-more`, {}, {}, "push-needs-receipt"],
  [`${WIP}/iss-2`, {}, {}, "push-needs-receipt"],
  ["heads/y/abcd-wip/iss-1", {}, {}, "push-needs-receipt"],
  ["heads/y/abcd-wip/iss-1", { own: [report] }, {}, "push-needs-receipt"],
  ["tags/x/abcd-wip/iss-1", {}, {}, "push-needs-receipt"],
  [WIP, receipt, broken, "push-bad-declaration"],
  [WIP, { own: [work, report] }, broken, "push-bad-declaration"],
  [WIP, { own: [] }, broken, "push-bad-declaration"],
  [WIP, { own: [report] }, broken, "passes"],
  ["heads/topic", receipt, broken, "passes"],
  ["heads/topic", { isLanded: true }, {}, "push-needs-receipt"],
  [RESERVED, { own: [act, act] }, broken, "passes"],
  [RESERVED, { own: [{ ...act, tree: B }, act] }, {}, "push-bad-reservation"],
  [RESERVED, { own: [{ ...act, message: "Mine" }] }, {}, "push-bad-reservation"],
  [RESERVED, { own: [{ ...act, parents: [A, B] }] }, {}, "push-bad-reservation"],
  ["heads/abcd-reserved/iss-2", { own: [act] }, {}, "push-bad-reservation"],
  [RESERVED, deletion, {}, "push-bad-reservation"],
  [WIP, deletion, {}, "passes"],
  [WIP, deletion, session, "push-outside-session"],
  [WIP, {}, { ...session, ...elsewhere }, "push-outside-session"],
  ["tags/v1", { isLanded: true }, {}, "passes"],
  ["tags/v1", { isLanded: true }, session, "push-outside-session"],
  ["tags/v1", {}, {}, "push-needs-receipt"],
  ["tags/key", { is: "other-object" }, {}, "push-not-commit"],
  ["notes/commits", {}, {}, "passes"],
])("row %#: the verdict on refs/%s", ([name, facts, changes, expected]) => {
  const pushed = { is: "commit", id: A, isFastForward: true, hasReceipt: false, isLanded: false, own: [work] };
  const prefixes = ["x/abcd-wip/"];
  const rules = {
    ...{ isSession: false, isOrigin: true, defaultBranch: "trunk", attribution: "person" },
    ...{ declared: { prefixes }, publishedPrefixes: prefixes, ...changes },
  };
  expect(codeOf(() => requireAdmissible(`refs/${name}`, name, { ...pushed, ...facts }, rules))).toBe(expected);
});

test("git's lines are read whatever the source was called, and any other line refuses", () => {
  expect(parseUpdates(`HEAD@{1 day ago} ${A} refs/heads/é ${NONE}\n(delete) ${NONE} refs/tags/v ${B}\n`)).toEqual([
    { ref: "refs/heads/é", from: undefined, to: A },
    { ref: "refs/tags/v", from: B, to: undefined },
  ]);
  expect(codeOf(() => parseUpdates("refs/heads/topic\n"))).toBe("push-input-unreadable");
});

test.for([
  ["abcd-wip/iss-1", "a.txt", "wip-source-branch"],
  ["refs/heads/a/b/abcd-wip/c", "a.txt", "wip-source-branch"],
  ["a/ABCD-WIP", "a.txt", "wip-source-branch"],
  ["abcd-wipe/iss-1", "a.txt", "passes"],
  ["wip/iss-1", "a.txt", "passes"],
  ["my-abcd-wip/iss-1", "a.txt", "passes"],
  ["topic", ".abcd/work/cloud-reports/iss-1.md", "wip-report-added"],
  ["topic", ".abcd/Work/Cloud-Reports/old/README.md", "wip-report-added"],
  ["topic", ".abcd/work/cloud-reports/README.md", "passes"],
  ["topic", ".abcd/work/cloud-reports.md", "passes"],
])("a pull request from %s that adds %s: %s", ([source, path, expected]) => {
  expect(codeOf(() => requireMergeable(source, [path]))).toBe(expected);
});

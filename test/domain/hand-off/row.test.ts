import { expect, test } from "vitest";
import { isUnattended, rowOf } from "../../../domain/hand-off/row.ts";
import { detailsOf } from "../../../domain/hand-off/words.ts";
import { firstProgress } from "../../../workflows/contract.ts";

const base = firstProgress({ request: "r", item: "iss-1", from: "check" }, new Date("2026-12-01T10:00:00Z"));
const run = (state, more, isOpen = false) => ({
  isOpen,
  progress: { ...base, state, attempt: "a1", branch: "abcd-wip/iss-1", ...more },
});
const found = (id, state, attempt = "a1", finishedAt = "2026-12-01T11:00:00Z") => ({
  id,
  report: { state, attempt, finishedAt, channel: "branch", summary: "", body: "" },
});
const remote = (more) => ({ title: null, branch: "abcd-wip/iss-1", connector: null, isLanded: false, ...more });
const reserved = (isMine, since = "2026-12-01T12:00:00Z") => ({ reservation: { since, isMine } });

test.each([
  ["an open run speaks for itself", run("working", {}, true), remote({ found: found("b", "handed-back") }), "working"],
  [
    "a closed run that knew the report",
    run("failed", { reportId: "b" }),
    remote({ found: found("b", "handed-back") }),
    "failed",
  ],
  ["a late report", run("timed-out"), remote({ found: found("b", "handed-back") }), "handed-back"],
  [
    "a later attempt from another machine",
    run("failed", { reportId: "b" }),
    remote({ found: found("c", "handed-back", "a2") }),
    "handed-back",
  ],
  [
    "an old attempt's comment",
    run("timed-out"),
    remote({ found: found("c", "stopped", "a0", "2026-11-01T00:00:00Z") }),
    "timed-out",
  ],
  ["another machine at work on it again", run("failed", { reportId: "b" }), remote(reserved(false)), "working"],
  ["my own reservation by hand", run("timed-out"), remote(reserved(true)), "timed-out"],
  [
    "work that has landed",
    run("passed", { reportId: "b" }),
    remote({ found: found("b", "handed-back"), isLanded: true }),
    "landed",
  ],
  ["a run that was terminated", run("working"), remote(), "cancelled"],
  ["origin unread", run("passed"), undefined, "passed"],
  ["no run: a report", undefined, remote({ found: found("b", "stopped") }), "stopped"],
  ["no run: a reservation", undefined, remote(reserved(false)), "working"],
  [
    "no run: a report under its own reservation",
    undefined,
    remote({ found: found("b", "stopped"), ...reserved(false, "2026-12-01T10:00:00Z") }),
    "stopped",
  ],
  [
    "no run: reserved again after a stop",
    undefined,
    remote({ found: found("b", "stopped"), ...reserved(false) }),
    "working",
  ],
  ["no run: an unreadable report", undefined, remote({ found: { id: "b", problem: "it is too large" } }), "refused"],
  ["no run: a bare branch", undefined, remote(), "unknown"],
])("%s", (_, newest, facts, state) => {
  expect(rowOf("iss-1", newest, facts).state).toBe(state);
});

test("every public field is there, and null until it exists", () => {
  const absent = {
    title: null,
    reason: null,
    connector: null,
    attempt: null,
    branch: null,
    session: null,
    report: null,
    landing: null,
    updatedAt: null,
  };
  expect(rowOf("iss-1", undefined, undefined)).toMatchObject({ item: "iss-1", state: "unknown", ...absent });
});

test("an agent's words stay text in the Web UI", () => {
  const details = detailsOf({ ...base, report: { state: "stopped", summary: "![x](http://a) <b>\n# y" } });
  expect(details).toContain("stopped\\: \\!\\[x\\]\\(http\\://a\\) \\<b\\> \\# y");
});

test.each([
  ["my reservation with no run", undefined, remote(reserved(true)), true],
  ["my reservation, and a run that was terminated", run("working"), remote(reserved(true)), true],
  ["my reservation, and an open run", run("working", {}, true), remote(reserved(true)), false],
  ["my reservation, and a run that ended", run("timed-out"), remote(reserved(true)), false],
  ["my reservation, and a report", undefined, remote({ ...reserved(true), found: found("b", "handed-back") }), false],
  ["another's reservation", undefined, remote(reserved(false)), false],
])("whether a session is unattended: %s", (_, newest, facts, expected) => {
  expect(isUnattended("iss-1", newest, facts)).toBe(expected);
});

import { expect, test } from "vitest";
import { attemptsOf } from "../../../domain/hand-off/row.ts";

const run = (attempt, state, at, session = null) => ({ attempt, state, session, timeline: [{ at }] });

test("an attempt keeps its start and its session, and takes the state of its last run", () => {
  const runs = [
    run("a", "failed", "1", { id: "s" }),
    run(null, "refused", "2"),
    run("a", "passed", "3"),
    run("b", "working", "4"),
  ];
  expect(attemptsOf(runs)).toMatchObject([
    { attempt: "a", state: "passed", startedAt: "1", session: { id: "s" } },
    { attempt: "b", state: "working", startedAt: "4" },
  ]);
});

import { expect, test } from "vitest";
import { carriedOn, sharedTask, taskOf } from "../../../domain/checklist/same-task.ts";
import { entry } from "../../support/checklist.ts";

test.each([
  [entry("A", { owner_refs: ["iss-4"] }), entry("Mend iss-4"), "iss-4"],
  [entry("A", { owner_refs: ["iss-4"] }), entry("Mend iss-42"), undefined],
  [entry("Close #12"), entry("B", { owner_refs: ["gh-12"] }), "gh-12"],
  [entry("A", { owner_refs: ["branch:me/proj-7-export"] }), entry("Finish PROJ-7"), "PROJ-7"],
  [entry("Read UTF-8"), entry("Write UTF-8"), undefined],
  [entry("A", { id: "criterion-1" }), entry("B", { id: "criterion-1" }), undefined],
  [entry("A", { waits_on: "iss-4" }), entry("B", { owner_refs: ["iss-4"] }), undefined],
  [entry("Port the exporter"), entry("port the  exporter."), 'the title "Port the exporter"'],
  [entry("WIP"), entry("wip"), undefined],
  [entry("Run the tests"), entry("Run the tests"), undefined],
  [entry("…"), entry("?"), undefined],
])("case %#: what two checklists share", (ours, theirs, shared) => {
  expect(sharedTask(taskOf([ours]), taskOf([theirs]))).toBe(shared);
});

test("carrying on keeps the newer state of an item, and the open items that only the older has", () => {
  const newer = [entry("Port it", { state: "done" })];
  const older = [entry("Port it", { id: "a" }), entry("Tell the owner"), entry("Old", { id: "b", state: "done" })];
  expect(carriedOn(newer, older)).toEqual([...newer, entry("Tell the owner", { id: "one-2" })]);
});

import { rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { findNewerChecklist } from "../../session/find-checklist.ts";
import { CHECKLIST, checklistText, entry } from "../support/checklist.ts";
import { scratchFolder, writeFiles } from "../support/scratch.ts";

const dayOf = (day) => new Date(Date.UTC(2026, 0, day));
const textOn = (day, title) => checklistText([entry(title)], { updated_at: dayOf(day).toISOString() });
const OWN = JSON.parse(textOn(10, "Mend iss-1"));

/** A folder of repositories, each `[day, title]`, or `[day]` for a damaged checklist. */
function folderOf(repositories) {
  const folder = scratchFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  for (const [name, [day, title]] of Object.entries(repositories)) {
    writeFiles(join(folder, name), { ".git/HEAD": "", [CHECKLIST]: title ? textOn(day, title) : "{" });
    utimesSync(join(folder, name, CHECKLIST), dayOf(day), dayOf(day));
  }
  return folder;
}

test("the newest for the same task wins over an older one and over another task's, and a damaged one is named", async () => {
  const folder = folderOf({
    older: [9, "Begin iss-1"],
    newer: [11, "Test iss-1"],
    "deep/down/newest": [12, "Finish iss-1"],
    other: [13, "Mend iss-2"],
    damaged: [14],
  });
  expect(await findNewerChecklist(folder, undefined, OWN)).toMatchObject({
    newer: { root: join(folder, "deep/down/newest"), shares: "iss-1" },
    notes: [expect.stringContaining("damaged may be newer")],
  });
  expect((await findNewerChecklist(join(folder, "older"), undefined, OWN)).newer).toBeUndefined();
  expect((await findNewerChecklist(folder, undefined, undefined)).newer).toMatchObject({
    root: join(folder, "other"),
    shares: null,
  });
});

test("only the 200 newest are read, and it says so", async () => {
  const others = Array.from({ length: 200 }, (_, at) => [`r${at}`, [12, "Another task"]]);
  const folder = folderOf({ ...Object.fromEntries(others), match: [11, "Finish iss-1"] });
  expect(await findNewerChecklist(folder, undefined, OWN)).toEqual({
    newer: undefined,
    notes: ["Only the 200 newest of 201 checklists were read."],
  });
});

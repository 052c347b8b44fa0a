import { expect, test } from "vitest";
import { readItem, readReadyItems } from "../../../../adapters/trackers/ledger/items.ts";
import { INTENTS, ISSUES, issue, SPECS, treeOf } from "../../../support/records.ts";

const faultsWith = async (path) => (await readReadyItems(treeOf(issue(1), { [path]: "Words." }))).faults;

test.each([
  [`${ISSUES}/open/iss-2 wrong total.md`, "Rename it to iss-2-wrong-total.md"],
  [`${ISSUES}/open/iss-2_total.md`, "Rename it to iss-2-total.md"],
  [`${ISSUES}/open/ISS 2.md`, "Rename it to iss-2-<slug>.md"],
  [`${ISSUES}/open/ iss-2-total.md`, "Rename it to iss-2-total.md"],
  [`${ISSUES}/open/iss-2-total.markdown`, "Rename it to iss-2-total.md"],
  [`${ISSUES}/open/iss-2-total.md.txt`, "Rename it to iss-2-total.md"],
  [`${ISSUES}/open/iss-2-total`, "Rename it to iss-2-total.md"],
  [`${ISSUES}/open/iss-1 again.md`, "Rename it"],
  [`${ISSUES}/open/iss-${"1".repeat(17)}-total.md`, "at most 16 digits"],
  [`${ISSUES}/open/wrong total.md`, "abcd capture"],
  [`${ISSUES}/resolved/iss-2 total.md`, "Rename it to iss-2-total.md"],
  [`${ISSUES}/iss-2-total.md`, `Move it to ${ISSUES}/open/`],
  [`${ISSUES}/Open/iss-2-total.md`, `Move it to ${ISSUES}/open/`],
  [`${ISSUES}/open/ui/iss-2-total.md`, `Move it to ${ISSUES}/open/`],
  [`${ISSUES}/open/itd-2-export.md`, `Move it to ${INTENTS}/drafts/`],
  [`${SPECS}/open/spc-2 export.md`, "Rename it to spc-2-export.md"],
  [`${INTENTS}/planned`, "Make it a folder"],
])("%s is named, with its fix: %s", async (path, fix) => {
  const faults = await faultsWith(path);
  expect(faults).toEqual([expect.stringContaining(path)]);
  expect(faults[0]).toContain(fix);
});

test.each([
  `${ISSUES}/README.md`,
  `${ISSUES}/open/README.md`,
  `${ISSUES}/open/_template.md`,
  `${ISSUES}/open/.gitkeep`,
  `${ISSUES}/open/.iss-2-total.md.swp`,
  `${ISSUES}/open/iss-1-total.md~`,
  `${ISSUES}/open/iss-2-screenshot.png`,
  `${ISSUES}/notes/iss-1-research.md`,
])("%s is no record, and is passed in silence", async (path) => {
  expect(await faultsWith(path)).toEqual([]);
});

test("asking for the item of a misnamed file names that file", async () => {
  const tree = treeOf(issue(1), { [`${ISSUES}/open/iss-2 total.md`]: "Words." });
  await expect(readItem(tree, "iss-2")).rejects.toThrow(/iss-2 total\.md.*Rename it to iss-2-total\.md/);
});

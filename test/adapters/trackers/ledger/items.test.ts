import { describe, expect, test } from "vitest";
import { listItems, readItem, readReadyItem, readTitles } from "../../../../adapters/trackers/ledger/items.ts";
import {
  CRITERIA,
  INTENTS,
  ISSUES,
  intent,
  issue,
  retyped,
  SAVINGS,
  SPECS,
  spec,
  treeOf,
} from "../../../support/records.ts";

const PATH = `${ISSUES}/open/iss-1-total.md`;
const reasonOf = (promise) =>
  promise.then(
    () => undefined,
    (error) => error.reason ?? Promise.reject(error),
  );

describe("an issue", () => {
  const files = {
    ...issue(1, { found_at: '"src/total.ts:52"', blocked_by: "[iss-2, iss-3, iss-4]" }),
    ...issue(2),
    ...issue(3, { state: "resolved", resolution: '"Done"' }),
  };

  test.each([["no change", (text) => text], ...Object.entries(SAVINGS)])("reads the same with %s", async (_, save) => {
    expect(await readReadyItem(treeOf(retyped(files, save)), "iss-1")).toEqual({
      id: "iss-1",
      title: "The total is off by one",
      path: PATH,
      text: save(files[PATH]),
      finished: false,
      notes: ["`blocked_by` names iss-4, which has no record."],
      openBlockers: ["iss-2"],
      footprint: ["src/total.ts"],
      criteria: ["Start the loop at zero"],
    });
  });

  test.each([
    [{ blocked_by: "ISS-002" }, { openBlockers: ["iss-2"] }],
    [{ blocked_by: "" }, { openBlockers: [] }],
    [{ remedy: '" "', suggested_fix: "|\n  Count\n  again" }, { criteria: ["Count again"] }],
    [{ remedy: '"None (filed automatically)"' }, { criteria: [] }],
    [{ remedy: '"Undo #12"' }, { criteria: ["Undo #12"] }],
    [{ found_at: "./src/:3-9" }, { footprint: ["src"] }],
    [{ found_at: "../elsewhere" }, { footprint: [] }],
    [{ body: `# ${"é".repeat(200)}` }, { title: `${"é".repeat(119)}…` }],
    [{ body: "" }, { title: "total" }],
    [{ promoted_to: "itd-1" }, { notes: [`${PATH}, line 10: the key \`promoted_to\` is unknown in open/.`] }],
  ])("with %j gives %j", async (fields, expected) => {
    expect(await readReadyItem(treeOf(issue(1, fields), issue(2)), "iss-1")).toMatchObject(expected);
  });

  test.each([
    [{ severity: "PRIVATE" }, "line 5: `severity` must be one of nitpick, minor, major, critical"],
    [
      { source: undefined, schema_version: 2 },
      "line 2: `schema_version` must be 1; line 1: the key `source` is missing",
    ],
    [{ id: "iss-2" }, "line 3: `id` must be iss-1"],
    [{ slug: "PRIVATE" }, "line 4: `slug` must be as in the file's name"],
    [{ remedy: "a\nremedy: PRIVATE" }, "line 10: the key `remedy` is repeated"],
    [{ remedy: "PRIVATE: words" }, "line 9: a value that holds a colon needs double quotes"],
    [{ remedy: '"C:\\PRIVATE\\q"' }, "line 9: a backslash"],
    [{ remedy: "[PRIVATE]" }, "line 9: `remedy` must be text"],
    [{ remedy: "*PRIVATE" }, "line 9: a value that starts with *"],
    [{ remedy: "Undo #12 PRIVATE" }, "line 9: YAML drops a #number"],
    [{ remedy: "#12 PRIVATE" }, "line 9: YAML drops a #number"],
    [{ remedy: '"PRIVATE', details: "a\nfound_at: b" }, "line 9: a closing quote"],
    [{ blocked_by: "[iss-2", details: "PRIVATE" }, "line 10: "],
    [{ severity: '"minor' }, "line 5: a closing quote"],
    [{ remedy: "a\nPRIVATE words\ndetails: b" }, "line 10: "],
    [{ remedy: "a\ndetails:PRIVATE" }, "line 10: "],
    [{ blocked_by: "[PRIVATE]" }, "line 10: `blocked_by` must hold record ids"],
  ])("with %j is refused, without its words: %s", async (fields, problem) => {
    const { code, message } = await reasonOf(readItem(treeOf(issue(1, fields)), "iss-1"));
    expect(code).toBe("record-unreadable");
    expect(message).toContain(`${PATH}: ${problem}`);
    expect(message).not.toContain("PRIVATE");
  });

  test.each([
    ["Only words.\n", "line 1: no frontmatter"],
    ["-\0-\0-\0\n\0", "line 1: the file is not UTF-8"],
    [undefined, "it is a link, or larger than 1 MiB"],
  ])("whose text is %j is refused: %s", async (text, problem) => {
    expect((await reasonOf(readItem(treeOf({ [PATH]: text }), "iss-1"))).message).toContain(problem);
  });

  test("that is finished can be read, and is not ready", async () => {
    expect(await readItem(treeOf(files), "iss-3")).toMatchObject({ finished: true, notes: [] });
    expect(await reasonOf(readReadyItem(treeOf(files), "iss-3"))).toMatchObject({ code: "not-ready" });
  });
});

describe("an intent", () => {
  const asking = (text) => intent(1, { body: `${CRITERIA}\n## Open Questions\n\n${text}` });
  const saying = (body) => spec(9, { body });
  const judge = (files) => reasonOf(readReadyItem(treeOf(intent(1), spec(9), files), "itd-1"));

  test.each([["no change", (text) => text], ...Object.entries(SAVINGS)])("reads the same with %s", async (_, save) => {
    const body =
      "## Footprint\n\n- **packages:** `src/csv` (new, (mostly)), app/(shop)/,\n  src/__tests__.\n- tests: all";
    const files = { ...intent(1), ...spec(9, { body, intent: undefined, intents: "[itd-2, itd-1]" }) };
    expect(await readReadyItem(treeOf(retyped(files, save)), "itd-1")).toMatchObject({
      title: "Export to CSV",
      specPath: `${SPECS}/open/spc-9-export.md`,
      footprint: ["src/csv", "app/(shop)", "src/__tests__"],
      criteria: ["Given a table, then `export` writes it."],
    });
  });

  test.each([
    ["a padded spec id", intent(1, { spec_id: "spc-009" })],
    ["a spec id with its slug", intent(1, { spec_id: "spc-9-export" })],
    ["a closed spec and an open one", { ...intent(1, { spec_id: "spc-8" }), ...spec(8, { state: "closed" }) }],
    ["prose under Open Questions", asking("Is this all?")],
    ["a settled section", asking("_All resolved in review._\n\n- Which dialect?")],
    ["a bold answer", asking("- Which dialect? **Resolved in review.**\n  - Or tabs?")],
    ["a labelled answer", asking("1. Which dialect? Deferred (to itd-4): later.")],
    ["a list in the next section", asking("## Notes\n\n- Which dialect?")],
    [
      "marks in code and comments",
      saying("`Not READY`\n\n```\n**Open:** a\n```\n\n<!-- _Draft: describe what it is -->"),
    ],
    ["Not READY inside a sentence", saying("The gate prints Not READY for a stub.")],
    ["a finished blocker", { ...intent(1, { blocked_by: "itd-2", held: "null" }), ...intent(2, { state: "shipped" }) }],
  ])("is ready with %s", async (_, files) => {
    expect(await judge(files)).toBeUndefined();
  });

  test.each([
    ["no bullet under", intent(1, { body: "## Acceptance Criteria\n\n> - quoted\n\n-\n\n## Next\n\n- a" })],
    ["names no spec", intent(1, { spec_id: "null" })],
    ["spc-7, has no record", intent(1, { spec_id: "spc-7" })],
    ["does not name itd-1", spec(9, { intent: "itd-11" })],
    ["line 4: `intent` must hold record ids", spec(9, { intent: "soon" })],
    [
      "no open spec",
      {
        ...intent(2),
        ...intent(1, { spec_id: "spc-8" }),
        ...spec(8, { state: "closed" }),
        ...spec(9, { intent: "itd-2" }),
      },
    ],
    ["line 7: the spec is still its stub", saying("_Draft: describe what spc-9 delivers._")],
    ["line 9: the spec says that it is not ready", saying("`a`\n\nIt is close. **Not READY** until Monday.")],
    ["a point labelled Open", saying("- **Open:** the dialect")],
    ["spc-9-export.md, line 9: an open question", saying("## Open questions\n\n- Which dialect?")],
    ["line 17: an open question", asking("- **Resolved:** commas.\n- Which quotes?")],
    ["an open question", asking("- **Not yet resolved.** Which dialect?")],
    ["an open question", asking("- **How are clashes resolved?**")],
    ["an open question", asking("- How are clashes resolved: by time? Unresolved: ask.")],
    ["line 5: `held` is set", intent(1, { held: '"until the audit"' })],
    ["iss-2, which is unfinished", { ...intent(1, { blocked_by: "[iss-2]" }), ...issue(2) }],
    ["itd-5, which has no record", intent(1, { blocked_by: "[itd-5]" })],
  ])("is not ready: %s", async (cause, files) => {
    expect(await judge(files)).toMatchObject({ code: "not-ready", message: expect.stringContaining(cause) });
  });

  test("is refused with every cause at once", async () => {
    const draft = intent(1, { state: "drafts", spec_id: "null", body: "# Soon" });
    expect((await reasonOf(readReadyItem(treeOf(draft), "itd-1"))).message.split("\n")).toEqual([
      "itd-1 is not ready.",
      "Its record is in drafts/, not planned/.",
      `${INTENTS}/drafts/itd-1-export.md has no bullet under an \`Acceptance Criteria\` heading.`,
      `${INTENTS}/drafts/itd-1-export.md names no spec in \`spec_id\`.`,
    ]);
  });
});

test.each([
  ["iss-372", " Did you mean iss-327?"],
  ["iss-0327", " Did you mean iss-327?"],
  ["itd-327", " Did you mean iss-327?"],
  ["iss-4821", " Did you mean iss-2612011000004821?"],
  ["iss-4822", " Did you mean iss-2612011000004821?"],
  ["iss-4812", " Did you mean iss-2612011000004821?"],
  ["iss-2612011000004822", " Did you mean iss-2612011000004821?"],
  ["iss-9", ""],
])("the unknown id %s gets the hint %j", async (id, hint) => {
  const { code, message } = await reasonOf(readItem(treeOf(issue(327), issue("2612011000004821"), spec(9)), id));
  expect([code, message]).toEqual(["unknown-item", `The ledger has no record ${id}.${hint}`]);
});

test("two files with one id are refused by name, and listed as unfinished", async () => {
  const tree = treeOf(issue(1, { state: "resolved" }), issue(1));
  expect((await reasonOf(readItem(tree, "iss-1"))).message).toContain(`resolved/iss-1-total.md and ${PATH}`);
  expect((await listItems(tree)).get("iss-1")).toMatchObject({ path: PATH, finished: false });
});

test("listing and titles pass over what is no item, and survive broken records", async () => {
  const broken = { [`${ISSUES}/open/iss-2-big.md`]: undefined, [`${ISSUES}/open/README.md`]: "Issues." };
  const tree = treeOf(issue(1, { severity: "[" }), broken, intent(1, { state: "shipped" }), spec(9));
  const items = await listItems(tree);
  expect([...items].map(([id, file]) => `${id} ${file.finished}`)).toEqual([
    "iss-1 false",
    "iss-2 false",
    "itd-1 true",
  ]);
  expect(await readTitles(tree, [...items.values()])).toEqual(["The total is off by one", undefined, "Export to CSV"]);
});

import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { changeChecklist, readChecklist, writeChecklist } from "../../../adapters/working-copy/checklist.ts";
import { openItemsForReport, withChecklist } from "../../../session/checklist.ts";
import { CHECKLIST, checklistText, entry, FULL_ENTRY, LAST_GOOD } from "../../support/checklist.ts";
import { githubToken } from "../../support/leaks.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";

const TOKEN = githubToken();
const TEXT = checklistText([FULL_ENTRY]);
const write = (root, text) => writeChecklist(root, async () => Buffer.from(text));
const said = ({ reason, detail }) => `${reason.code} ${reason.message} ${reason.fix}\n${detail}`;

async function workingCopy(text = checklistText([entry("The last good one")])) {
  const root = scratchFolder();
  onTestFinished(() => rmSync(root, { recursive: true }));
  await write(root, text);
  return root;
}

function allFiles(root) {
  const folder = join(root, ".abcd/.work.local");
  return readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]);
}

/** Each text of a checklist that has every field, with the token in its place. */
function plantings(value, name = "", rebuild = (whole) => JSON.stringify(whole)) {
  if (typeof value === "string") return [[name, rebuild(TOKEN)]];
  return Object.entries(value).flatMap(([key, inner]) =>
    Array.isArray(value)
      ? plantings(inner, `${name}[${key}]`, (planted) => rebuild(value.with(Number(key), planted)))
      : plantings(inner, name ? `${name}.${key}` : key, (planted) => rebuild({ ...value, [key]: planted })),
  );
}

test.each([
  ...plantings(JSON.parse(TEXT)),
  ["items[0].<unknown key> (line 9)", TEXT.replace('"state"', `"${TOKEN}": 1, "state"`)],
  ["items[0].<unknown key>", TEXT.replace('"state"', `"note": "${TOKEN}", "state"`)],
  ["items[0].title", TEXT.replace('"title"', `"title": "${TOKEN}", "title"`)],
  ["items[0].promise.act", TEXT.replace("tag it", TOKEN.replace("_", String.raw`\u005f`))],
  ["the comment on line 1", `// ${TOKEN}\n${TEXT}`],
])("a token in %s is refused on write and on read, and shows nowhere", async (field, planted) => {
  const root = await workingCopy();
  const before = allFiles(root);
  const refused = await write(root, planted).catch((error) => error);
  expect([refused.reason.code, refused.detail]).toEqual(["checklist-finding", `${field}: github-token`]);
  expect(allFiles(root)).toEqual(before);

  writeFiles(root, { [CHECKLIST]: planted });
  const { checklist, fault } = await readChecklist(root);
  expect([checklist.items[0].title, fault.detail]).toEqual(["The last good one", `${field}: github-token`]);
  const shown = [...(await withChecklist(root, [])), await openItemsForReport(root)];
  for (const text of shown) expect(text).toMatch(/github-token.*The last good one/s);
  await expect(changeChecklist(root, (entries) => entries)).rejects.toThrow("does not pass its checks");
  expect([said(refused), said(fault), ...shown, readFileSync(join(root, LAST_GOOD))].join()).not.toContain(
    TOKEN.slice(4, 10),
  );
});

test("the last good copy is checked again, and when both fail neither is shown", async () => {
  const root = await workingCopy();
  writeFiles(root, { [CHECKLIST]: TEXT.slice(0, 200), [LAST_GOOD]: checklistText([entry(`Deploy with ${TOKEN}`)]) });
  const { checklist, fault } = await readChecklist(root);
  expect([checklist, fault.reason.code]).toEqual([undefined, "checklist-unreadable"]);
  expect(fault.detail).toMatch(/not JSON.*in checklist.last-good.json, items\[0\].title: github-token/s);
  expect([await withChecklist(root, []), await openItemsForReport(root)].join()).not.toMatch(/Deploy|Publish/);
});

test("a read makes no last good copy, even of a good file", async () => {
  const root = await workingCopy();
  writeFiles(root, { [CHECKLIST]: TEXT });
  expect(await readChecklist(root)).toEqual({ checklist: JSON.parse(TEXT) });
  expect(readFileSync(join(root, LAST_GOOD), "utf8")).toContain("The last good one");
});

test("writers at the same moment lose none of each other's items", async () => {
  const root = await workingCopy('{ "items": [] }');
  const ids = ["a", "b", "c", "d", "e", "f"];
  await Promise.all(ids.map((id) => changeChecklist(root, (entries) => [...entries, entry(id, { id })])));
  expect((await readChecklist(root)).checklist.items.map(({ id }) => id).sort()).toEqual(ids);
});

test("a start hook's output fits in 9,500 characters, open items first, and keeps the end of set-up's", async () => {
  const items = Array.from({ length: 120 }, (_, at) =>
    entry("Long words. ".repeat(16), { id: `n${at}`, state: at < 110 ? "done" : "waiting" }),
  );
  const root = await workingCopy(checklistText(items));
  for (const setUp of ["", `${"installing\n".repeat(2000)}Next: report it.`]) {
    const text = `${(await withChecklist(root, [setUp])).join("\n\n")}\n`;
    expect(text.length).toBeLessThanOrEqual(9500);
    expect(text.length).toBeGreaterThan(9000);
    expect(text).toMatch(/n110:.*n119:.*\[done\] n0:.*…and \d+ more, 0 of them open/s);
    expect(text).toContain(setUp.slice(-16));
  }
});

import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { undoSettings, writeSettings } from "../../../../../adapters/hosts/claude/session/settings.ts";
import { HOOKS } from "../../../../../adapters/hosts/claude/session/settings-text.ts";
import { testMachine, writeFiles } from "../../../../support/scratch.ts";

const PATH = ".claude/settings.json";
const OFF = { commit: "", pr: "", sessionUrl: false };
const THEIR_HOOK = { type: "command", command: "./notify" };
const pretty = (value, indent = 2) => `${JSON.stringify(value, null, indent)}\n`;

function repository(text) {
  const { folder } = testMachine();
  const put = (content) => writeFiles(folder, { [PATH]: content });
  if (text !== undefined) put(text);
  const read = () => readFileSync(join(folder, PATH), "utf8");
  return { folder, put, read, json: () => JSON.parse(read().replace(/^\uFEFF/, "")) };
}

test.for([
  ["other keys", pretty({ permissions: { allow: ["Bash(ls)"] }, model: "a" })],
  ["their own hooks", pretty({ hooks: { Stop: [{ hooks: [THEIR_HOOK] }], PostToolUse: [{ hooks: [THEIR_HOOK] }] } })],
  ["their own attribution", pretty({ attribution: { commit: "By a tool", pr: "" } })],
  ["attribution switched on", pretty({ attribution: true })],
  ["attribution off already", pretty({ attribution: OFF })],
  ["a BOM, tabs and CRLF", `\uFEFF${pretty({ model: "a" }, "\t").replaceAll("\n", "\r\n")}`],
  ["one line", '{"model":"a","hooks":{"Stop":[{"hooks":[]}]}}'],
])("settings with %s keep the rest, change once, and come back byte for byte", async ([, text]) => {
  const { folder, read, json } = repository(text);
  const { hooks: theirs = {}, ...rest } = json();
  expect(await writeSettings(folder)).toEqual([{ path: PATH, change: "updated" }]);
  const ours = Object.entries(HOOKS).map(([event, group]) => [event, [...(theirs[event] ?? []), group]]);
  expect(json()).toEqual({ ...rest, attribution: OFF, hooks: { ...theirs, ...Object.fromEntries(ours) } });
  if (text.includes("\r")) expect(read()).not.toMatch(/[^\r]\n|^ /m);
  expect(await writeSettings(folder)).toEqual([{ path: PATH, change: "kept" }]);
  await undoSettings(folder);
  expect(read()).toBe(text);
});

test("a new file is laid out plainly, and undoing removes it with its folder", async () => {
  const { folder, read, json } = repository();
  await writeSettings(folder);
  expect(read()).toBe(pretty(json()));
  await undoSettings(folder);
  expect(existsSync(join(folder, ".claude"))).toBe(false);
});

test("an older version's hook is replaced, and what the person added since outlasts an undo", async () => {
  const older = { type: "command", command: "node scripts/cloud/abcd.mjs hook stop" };
  const { folder, put, json } = repository(pretty({ hooks: { Stop: [{ hooks: [older, THEIR_HOOK] }] } }));
  await writeSettings(folder);
  expect(json().hooks.Stop).toEqual([{ hooks: [THEIR_HOOK] }, HOOKS.Stop]);
  put(pretty({ model: "a", ...json(), attribution: { ...OFF, pr: "Mine" } }, 4));
  await writeSettings(folder);
  await undoSettings(folder);
  expect(json()).toEqual({ model: "a", attribution: { pr: "Mine" }, hooks: { Stop: [{ hooks: [THEIR_HOOK] }] } });
});

test.for([
  ['{\n  // Mine.\n  "model": "a"\n}', "not plain JSON (line 2"],
  ['{ "model": "a", }', "not plain JSON"],
  ["[]", "it has the wrong form"],
  ['{ "hooks": { "Stop": {} } }', "hooks.Stop has the wrong form"],
  ['{ "hooks": {}, "hooks": { "Stop": [] } }', "a key is repeated"],
  [Buffer.from("\uFEFF{}", "utf16le"), "not UTF-8"],
])("%j is left alone, with the cause", async ([text, cause]) => {
  const { folder } = repository(text);
  for (const edit of [writeSettings, undoSettings])
    expect(await edit(folder)).toEqual([
      { path: PATH, change: "kept", isForeign: true, advice: expect.stringContaining(cause) },
    ]);
  expect(readFileSync(join(folder, PATH))).toEqual(Buffer.from(text));
});

test("nothing is written through a link", async () => {
  const { folder, read } = repository();
  writeFiles(folder, { ".claude/shared.json": "{}" });
  symlinkSync("shared.json", join(folder, PATH));
  expect((await writeSettings(folder))[0].advice).toContain("a link");
  expect(read()).toBe("{}");
});

test("the guard is spared only the tools that are known to run no command", () => {
  const tools = ["Bash", "Read", "Edit", "Monitor", "ReadAndRun", "mcp__shell__run"];
  const guarded = tools.filter((tool) => new RegExp(HOOKS.PreToolUse.matcher).test(tool));
  expect(guarded).toEqual(["Bash", "Monitor", "ReadAndRun", "mcp__shell__run"]);
});

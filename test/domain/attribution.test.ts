import { expect, test } from "vitest";
import { attributionFaults, isPerson, requireAttribution } from "../../domain/attribution.ts";
import { footer, sessionLink } from "../support/leaks.ts";
import { PERSON } from "../support/scratch.ts";

const at = (mailbox, host) => `${mailbox}@${host}`;
const TOOL = { name: "Claude", email: at("noreply", "anthropic.com") };
const commit = (fields) => ({
  id: "ab".repeat(20),
  author: PERSON,
  committer: PERSON,
  message: "Mend it\n\nAssisted-by: None\n",
  ...fields,
});

test.each([
  [{ name: " GitHub  COPILOT " }, false, false],
  [{ name: "Claude Code" }, false, false],
  [{ name: "github-actions[bot]" }, false, false],
  [{ email: at("1+renovate[bot]", "users.noreply.github.com") }, false, false],
  [{ email: at("198982749+Copilot", "users.noreply.github.com") }, false, false],
  [{ email: at("cursoragent", "cursor.com") }, false, false],
  [{ email: at("x", "OpenAI.com") }, false, false],
  [{ email: at("x", "mail.anthropic.com") }, false, false],
  [{ name: "GitHub", email: at("noreply", "github.com") }, false, true],
  [{ email: at("Do-Not-Reply", "example.com") }, false, true],
  [{ name: "Claude Tester" }, true, true],
  [{ email: at("123+me", "users.noreply.github.com") }, true, true],
  [{ email: at("x", "philanthropic.com") }, true, true],
])("%j: a person as author %s, as committer %s", (fields, author, committer) => {
  const identity = { ...PERSON, ...fields };
  expect([isPerson(identity, "author"), isPerson(identity, "committer")]).toEqual([author, committer]);
});

test.each(["None", "Vendor:model-4.5[1m]", "abcd:dev", "abcd:v1.20.3", "None\r"])("Assisted-by: %j passes", (value) => {
  expect(attributionFaults(commit({ message: `Mend it\n\nAssisted-by: ${value}\n` }), "person")).toEqual([]);
});

test.each([
  ["an author", { author: TOOL }, "lifted"],
  ["a committer", { committer: TOOL }, "lifted"],
  ["Assisted-by", { message: "Mend it" }, "lifted"],
  ["Assisted-by", { message: "Mend it\n\nAssisted-by: a tool" }, "lifted"],
  ["Assisted-by", { message: "Mend it\n\nAssisted-by: abcd:latest" }, "lifted"],
  ["Co-authored-by", { message: `Mend it\n\nAssisted-by: None\nCO-AUTHORED-BY: ${TOOL.name}` }, "lifted"],
  ["footer", { message: `Mend it\n\n🤖 ${footer}\n\nAssisted-by: None` }, "kept"],
  ["session link", { message: `Mend it\n\n${sessionLink()}\nAssisted-by: None` }, "kept"],
])("a fault about %s (case %#) repeats nothing, and mode any lifts only authorship", (rule, fields, underAny) => {
  const faults = attributionFaults(commit(fields), "person");
  expect(faults).toEqual([expect.stringMatching(`^Commit abababababab has .*${rule}`)]);
  expect(faults[0]).not.toMatch(/claude|anthropic|Some Tool|https/i);
  expect(attributionFaults(commit(fields), "any")).toEqual(underAny === "kept" ? faults : []);
});

test("one faulty commit refuses the lot, in a message of bounded length", () => {
  expect(() => requireAttribution([commit({})], "person")).not.toThrow();
  const commits = [commit({}), ...Array(25).fill(commit({ author: TOOL }))];
  expect(() => requireAttribution(commits, "person")).toThrow(/not a person.*\n…and 5 more\.$/);
});

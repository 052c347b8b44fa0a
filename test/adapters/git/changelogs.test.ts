import { expect, test } from "vitest";
import { mergeChangelogs } from "../../../adapters/git/changelogs.ts";
import { fileMachine } from "../../support/scratch.ts";

const machine = fileMachine();

async function merge(texts) {
  const repository = machine.repository();
  repository.write({ ...texts });
  const [result] = await mergeChangelogs(repository.root, [
    repository.git("hash-object", "-w", "0", "1", "2").split("\n"),
  ]);
  return result?.merged.toString();
}

const stanza = (word) => `tool (1.${word}) unstable\n\n  * ${word}\n\n -- The team\n\n`;

test.each([
  ["plain lines", (added) => `ann\n${added.map((word) => `${word}\n`).join("")}`],
  ["indented lines", (added) => `Next\n${added.map((word) => `    Fix ${word}\n`).join("")}    Old\n`],
  [
    "bullets above a comment",
    (added) => `## Next\n\n- a\n${added.map((word) => `- ${word}\n`).join("")}<!-- add above -->\n`,
  ],
  ["stanzas", (added) => [...added, "old"].map(stanza).join("")],
  ["lines of a stanza", (added) => stanza(["old", ...added].join("\n  * ")).replace(/\(.*\)/s, "(2)")],
])("%s that both sides add are kept, once each", async (_, file) => {
  for (const save of [(text) => text, (text) => text.replaceAll("\n", "\r\n")]) {
    const [base, ours, theirs, both] = [[], ["x"], ["y"], ["x", "y"]].map((added) => save(file(added)));
    expect(await merge([base, ours, theirs])).toBe(both);
    expect(await merge([base, both, theirs])).toBe(both);
  }
});

test.each([
  ["both reword a line", ["a\nb\n", "a\nx\n", "a\ny\n"]],
  ["it is a script", ["#!/bin/sh\n", "#!/bin/sh\nx\n", "#!/bin/sh\ny\n"]],
  ["it is not text", ["\0\n", "\0\nx\n", "\0\ny\n"]],
])("nothing is guessed where %s", async (_, texts) => {
  expect(await merge(texts)).toBeUndefined();
});

import { expect, test } from "vitest";
import { adoptedMessage } from "../../domain/adoption.ts";
import { attributionFaults } from "../../domain/attribution.ts";
import { footer, sessionLink } from "../support/leaks.ts";

const ME = { name: "Test Person", email: "person@example.com" };
const BOT = { name: "copilot-swe-agent[bot]", email: "1+Copilot@users.noreply.github.com" };

test.each([
  ["Fix it", BOT, "Fix it\n\nAssisted-by: copilot-swe-agent:unknown\n"],
  ["fix: it", ME, "fix: it\n\nAssisted-by: box:unknown\n"],
  ["Fix it\n\nAssisted-by: None", BOT, "Fix it\n\nAssisted-by: copilot-swe-agent:unknown\n"],
  ["Fix it\n\nAssisted-by: Acme:m1\nco-authored-by: A <a@example.com>", BOT, "Fix it\n\nAssisted-by: Acme:m1\n"],
  [
    "Fix it\r\n\r\nCo-Authored-By: Cursor Agent <cursoragent@cursor.com>\r\n",
    ME,
    "Fix it\n\nAssisted-by: Cursor:Agent\n",
  ],
  [
    `Fix it\n\nWhy.\n\n🤖 ${footer}\n\nRefs: #3\nClaude-Session: ${sessionLink()}`,
    ME,
    "Fix it\n\nWhy.\n\nRefs: #3\nAssisted-by: box:unknown\n",
  ],
  [`Fix it\n\nSee ${sessionLink()} for more.`, ME, "Fix it\n\nSee  for more.\n\nAssisted-by: box:unknown\n"],
  [
    "Fix it\n\nhttps://example.com/issues/3",
    ME,
    "Fix it\n\nhttps://example.com/issues/3\n\nAssisted-by: box:unknown\n",
  ],
  [`Fix it\n\nSigned-off-by: ${BOT.name} <${BOT.email}>`, BOT, "Fix it\n\nAssisted-by: copilot-swe-agent:unknown\n"],
  ...["Fixes: https://example.com/expressjs/session/issues/12", "Refs: https://example.com/tasks/9"].map((line) => [
    `Fix it\n\n${line}`,
    ME,
    `Fix it\n\n${line}\nAssisted-by: box:unknown\n`,
  ]),
  [
    "Fix it\n\nAgent-Logs-Url: https://example.com/o/r/x\nGenerated with Claude Code",
    ME,
    "Fix it\n\nAssisted-by: box:unknown\n",
  ],
  [`Fix it\n\nSee [the log](${sessionLink()}).`, ME, "Fix it\n\nSee the log.\n\nAssisted-by: box:unknown\n"],
  ["Fix it\n\nCo-authored-by: aider (gpt-4o) <a@aider.example>", ME, "Fix it\n\nAssisted-by: aider:gpt-4o\n"],
  [footer, { name: "小助手", email: "x@box.example" }, "Take over an agent's work\n\nAssisted-by: Agent:unknown\n"],
])("%j is adopted", (message, author, expected) => {
  const adopted = adoptedMessage({ message, author, committer: author }, ME, "box");
  expect(adopted).toBe(expected);
  expect(attributionFaults({ id: "a", message: adopted, author: ME, committer: ME }, "person")).toEqual([]);
});

import { expect, test } from "vitest";
import { describeList } from "../../../cli/views/list.ts";
import { rowOf } from "../../../domain/hand-off/row.ts";

const lineOf = async (title, columns) =>
  (await describeList([{ ...rowOf("iss-1", undefined, undefined), title }], columns, new Date())).split("\n")[1];

test.for([
  ["narrow", "a".repeat(90), `${"a".repeat(56)}…`],
  ["wide", "合".repeat(40), `${"合".repeat(28)}…`],
])("a title of %s characters is cut to the terminal's columns, and whole in a pipe", async ([, title, cut]) => {
  expect(await lineOf(title, 80)).toBe(`iss-1  unknown         ${cut}`);
  expect(await lineOf(title, Infinity)).toBe(`iss-1  unknown         ${title}`);
});

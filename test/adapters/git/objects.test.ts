import { expect, test } from "vitest";
import { readObjects } from "../../../adapters/git/objects.ts";
import { testMachine } from "../../support/scratch.ts";

test("objects line up with their names, and one over the limit has only its size, however large it is", async () => {
  const header = `${"a".repeat(40)} blob 3\n`;
  const huge = Buffer.alloc(33 * 1024 ** 2);
  const repository = testMachine().repository({ header, empty: "", long: "x".repeat(100) });
  repository.commit({ huge });
  const read = async (maxBytes, ...paths) =>
    (
      await readObjects(
        repository.root,
        paths.map((path) => `HEAD:${path}`),
        maxBytes,
      )
    ).map((object) => object && (object.bytes?.toString() ?? object.sizeBytes));

  const paths = ["header", "no such file", "long", "empty", "header"];
  expect(await read(99, ...paths)).toEqual([header, undefined, 100, "", header]);
  expect(await read(99, "huge", ...paths)).toEqual([huge.length, header, undefined, 100, "", header]);
  expect(await read(0, "header", "no such file")).toEqual([header.length, undefined]);
});

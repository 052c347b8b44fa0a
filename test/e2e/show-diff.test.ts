import { chmodSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { project, pushByHand } from "../support/hand-off.ts";
import { cliPath, fileMachine } from "../support/scratch.ts";

const machine = fileMachine();
const latin1 = (text) => Buffer.from(text, "latin1");
const BEFORE = {
  "crlf.txt": "one\r\ntwo\r\n",
  "latin1.txt": latin1("caf\xe9\none\n"),
  "image.bin": latin1("\0\x01\xff"),
  "unended.txt": "one",
  "gone.txt": "gone\n",
  "z-last.txt": "one\n\n\n",
};
const AFTER = {
  "crlf.txt": "one\r\nthree\r\n",
  "latin1.txt": latin1("caf\xe9\nth\xe9\n"),
  "image.bin": latin1("\0\x02\xfe"),
  "unended.txt": "two",
  "controls.txt": "\x1b[2J\x9b2J\u202e\n",
  'odd "name"\t\u202e é\n.txt': "odd\n",
  "z-last.txt": "two  \n\n\n",
};
let repository: Awaited<ReturnType<typeof project>>;
let tree = "";

beforeAll(async () => {
  repository = await project(machine, { files: BEFORE });
  pushByHand(repository, (clone) => {
    rmSync(join(clone.root, "gone.txt"));
    chmodSync(join(clone.root, "total.txt"), 0o755);
    symlinkSync("total.txt", join(clone.root, "link"));
    clone.work(AFTER);
    tree = clone.git("rev-parse", "HEAD^{tree}");
  });
});

async function treeAfter(patch) {
  const clone = machine.clone(repository.origin);
  const applied = await machine.run(["git", "apply"], { cwd: clone.root, input: patch });
  expect(applied.exitCode, applied.all).toBe(0);
  clone.git("add", "--all");
  return clone.git("write-tree");
}

test("a piped patch gives the session's files, byte for byte", async () => {
  const { stdout } = await repository.abcd(["show", "iss-1", "--diff"], {
    encoding: "buffer",
    stripFinalNewline: false,
  });
  expect(await treeAfter(stdout)).toBe(tree);
});

test("JSON holds a patch that is not UTF-8 in base64 too", async () => {
  const { json } = await repository.abcd(["show", "iss-1", "--diff", "--json"]);
  expect(json.diff).toContain("+three\r\n");
  expect(json.diff).toContain(AFTER["controls.txt"]);
  expect(await treeAfter(Buffer.from(json.diffBase64, "base64"))).toBe(tree);
});

test.each([
  ["", "Binary files a/image.bin and b/image.bin differ"],
  ["--json", "\\u009b2J\\u202e"],
])("show --diff %s gives a terminal no control character", async (flag, shown) => {
  const command = `'${process.execPath}' '${cliPath}' show iss-1 --diff ${flag}`;
  const { stdout } = await machine.run(["script", "-qec", command, "/dev/null"], { cwd: repository.root });
  expect(stdout).toContain(shown);
  expect(stdout.replaceAll("\r\n", "\n")).not.toMatch(/[^\P{Cc}\t\n]|\u202e/u);
});

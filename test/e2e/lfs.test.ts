import { readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, inject, test } from "vitest";
import { notifyAndWait, project, send, session } from "../support/hand-off.ts";
import { testMachine } from "../support/scratch.ts";

const gitLfs = inject("gitLfs");

test.skipIf(!gitLfs)("a file in Git LFS outlives its session, reaches the gates, and can be pushed on", async () => {
  const machine = testMachine();
  machine.env.PATH = `${dirname(gitLfs)}:${machine.env.PATH}`;
  machine.git(machine.folder, "lfs", "install", "--skip-repo");
  const repository = await project(machine, { files: { ".gitattributes": "total.txt filter=lfs -text\n" } });
  await send(repository);
  const clone = await session(repository);
  clone.work({ "total.txt": "6\n" });
  expect(clone.git("show", "HEAD:total.txt")).toContain("oid sha256:");
  expect(await clone.handBack()).toMatchObject({ exitCode: 0 });
  rmSync(clone.root, { recursive: true });

  const ended = await notifyAndWait(repository);
  expect(ended.json, ended.all).toMatchObject({ state: "passed" });
  repository.git("push", "origin", "collect/iss-1:trunk");
  expect(readFileSync(join(machine.clone(repository.origin).root, "total.txt"), "utf8")).toBe("6\n");
});

import { expect } from "vitest";
import { mintReceipt } from "../../adapters/gates/receipts.ts";
import { inScope } from "../../adapters/system/scope.ts";
import { cloudClone, GATE, project } from "./hand-off.ts";
import { testMachine } from "./scratch.ts";

export const WIP = "fake/abcd-wip/iss-1";
export const BEGIN = ["begin", "--item", "iss-1"];

/** A clone in which `begin` has installed the hook. `before` may prepare the clone first. */
export async function hookedSession(options = {}, before = () => {}) {
  const repository = await project(testMachine(), options);
  const clone = cloudClone(repository);
  await before(clone, repository);
  const begun = await clone.cloud(BEGIN);
  expect(begun, begun.all).toMatchObject({ exitCode: 0 });
  const run = (command, cwd = clone.root) => clone.machine.run(command, { cwd });
  return Object.assign(clone, {
    repository,
    run,
    push: (...args) => run(["git", "push", ...(args.length > 0 ? args : ["origin", WIP])]),
    mint: (commit) =>
      inScope({ environment: clone.machine.env }, () =>
        mintReceipt(clone.root, commit, { gates: [GATE], ...options.config }),
      ),
  });
}

export function expectAdmitted(result) {
  expect(result, result.all).toMatchObject({ exitCode: 0 });
}

export function expectRefused(result, code) {
  expect(result.all).toMatch(new RegExp(`^pre-push: Next: .*#${code}\\)$`, "m"));
  expect(result.exitCode).toBe(1);
  expect(result.all.split("\n").filter((line) => !/^(pre-push: |error: failed to push)/.test(line))).toEqual([]);
}

import { randomBytes } from "node:crypto";
import { execaSync } from "execa";
import { expect, test } from "vitest";
import { localAgent, project, send, waitFor } from "../support/hand-off.ts";
import { benchMachine } from "../support/scratch.ts";
import { number, record, sizes } from "./support/measure.ts";
import { numbers, publishIssues } from "./support/origin.ts";

const [COUNT] = sizes(50, { isSlow: true });
/** A clone has each file twice: once on disk, and once in git. */
const [FILES, FILE_BYTES] = [100, 1e6];

const AGENT = `echo done >"$ABCD_ITEM.txt"
git add "$ABCD_ITEM.txt"
git commit --quiet -m "Do it" -m "Assisted-by: Test:script"
abcd hand-back --state handed-back --did "Done."`;

/** A file with two hard links counts once. */
function megabytesIn(...folders) {
  const total = execaSync("du", ["-sck", ...folders])
    .stdout.split("\n")
    .at(-1);
  return (Number.parseInt(total, 10) * 1024) / 1e6;
}

test("the disk that hand-offs leave in use", async (context) => {
  const machine = benchMachine();
  const data = numbers(FILES).map((id) => [`data/${id}.bin`, Buffer.concat([Buffer.of(0), randomBytes(FILE_BYTES)])]);
  const repository = await project(machine, {
    config: { gates: [{ name: "instant", run: "true" }], connectors: localAgent(machine, AGENT) },
    files: Object.fromEntries(data),
  });
  publishIssues(repository, COUNT);
  repository.git("pull", "--quiet");
  const clone = megabytesIn(repository.root);
  for (const item of numbers(COUNT).map((id) => `iss-${id}`)) {
    await send(repository, item);
    expect((await waitFor(repository, item)).json.state).toBe("passed");
  }
  const added = megabytesIn(repository.root, machine.home) - clone;
  record(context, {
    what: `Disk that ${COUNT} local hand-offs add, after their gates`,
    abcd: `${number(added)} MB, ${number(added / clone, 1)} times`,
    baseline: `${number(clone)} MB: one clone`,
    target: "under 3 times",
    isMet: added < 3 * clone,
  });
});

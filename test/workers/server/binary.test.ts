import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { beforeEach, expect, onTestFinished, test, vi } from "vitest";
import which from "which";
import { inScope } from "../../../adapters/system/scope.ts";
import { fetchWeb } from "../../../adapters/system/web.ts";
import { serverBinary } from "../../../workers/server/binary.ts";
import { scratchFolder, writeFiles } from "../../support/scratch.ts";

// Temporal's download site cannot be reached from a test, so this stands in for its answers.
vi.mock("../../../adapters/system/web.ts", async (original) => ({ ...(await original()), fetchWeb: vi.fn() }));

const program = (version) => `#!/bin/sh\necho "temporal version 0.0.0-DEV (Server ${version}, UI 2.0.0)"\n`;
let folder = "";
const find = (more) => inScope({ environment: { PATH: join(folder, "path"), ...more } }, () => serverBinary(() => {}));

beforeEach(() => {
  folder = scratchFolder();
  vi.stubEnv("ABCD_HOME", join(folder, "home"));
  fetchWeb.mockReset().mockResolvedValue(new Response(null, { status: 404 }));
  onTestFinished(() => rmSync(folder, { recursive: true }));
});

test("abcd keeps the first server it finds on PATH, whatever is installed there later; only ABCD_TEMPORAL_BIN outranks it", async () => {
  writeFiles(folder, { "path/temporal": program("1.31.0"), chosen: program("1.30.0") });
  expect(await find()).toEqual({ path: join(folder, "home/bin/temporal"), version: "1.31.0" });
  writeFiles(folder, { "path/temporal": program("1.32.0") });
  expect((await find()).version).toBe("1.31.0");
  expect((await find({ ABCD_TEMPORAL_BIN: join(folder, "chosen") })).version).toBe("1.30.0");
});

test("with nothing on the machine it downloads the pinned version, past another program named temporal", async () => {
  writeFiles(folder, { "path/temporal": "#!/bin/sh\necho a calendar\n", "archive/temporal": program("1.31.0") });
  execaSync("tar", ["-czf", "temporal.tgz", "-C", "archive", "temporal"], { cwd: folder });
  fetchWeb.mockResolvedValue(new Response(readFileSync(join(folder, "temporal.tgz"))));
  expect((await find()).version).toBe("1.31.0");
  expect(fetchWeb.mock.calls[0][0]).toContain("/v1.7.0?platform=");
});

test("when every source fails, each is named", async () => {
  writeFiles(folder, { "path/.keep": "" });
  symlinkSync(which.sync("false"), join(folder, "path/micromamba"));
  await expect(find()).rejects.toMatchObject({
    reason: { code: "temporal-missing" },
    detail: expect.stringMatching(/conda-forge: [\s\S]*download site: it answered 404/),
  });
});

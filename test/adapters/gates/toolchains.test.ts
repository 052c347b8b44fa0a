import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { toolPaths } from "../../../adapters/gates/toolchains.ts";
import { isWithin } from "../../../domain/path-folding.ts";
import { testMachine, writeFiles } from "../../support/scratch.ts";

test("a gate is shown its tools, and none of the logins or projects beside them", () => {
  const { HOME } = testMachine().env;
  const tools = [
    ".gem/gems/rake",
    ".docker/bin/docker",
    "work/acme/bin/tool",
    "Downloads/tool",
    "bin/other",
    "go-tip/bin/go",
    "go-tip/src/fmt",
    "go-tip/VERSION",
  ];
  const others = [
    ".gem/credentials",
    ".m2/settings.xml",
    ".docker/contexts/key",
    "work/acme/id_rsa",
    "work/acme/shop/.env",
    "Downloads/license.pdf",
    "Downloads/letter.pdf",
    "go-tip/.git/config",
  ];
  writeFiles(HOME, Object.fromEntries([...tools, ...others].map((path) => [path, ""])));
  symlinkSync("../Downloads/tool", join(HOME, "bin/tool"));
  const PATH = [".docker/bin", "work/acme/bin", "bin", "go-tip/bin"].map((path) => join(HOME, path)).join(":");
  const env = { PATH, GEM_HOME: join(HOME, ".gem"), M2_HOME: join(HOME, ".m2") };
  const shown = toolPaths(env, HOME, (path) => isWithin(path, HOME));
  expect([...tools, ...others].filter((path) => shown.some((each) => isWithin(join(HOME, path), each)))).toEqual(tools);
});

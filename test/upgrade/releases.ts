import { existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { lock } from "proper-lockfile";
import { projectRoot, toolsFolder } from "../support/tools.ts";

/** Every release that today's build must take over from. */
export const RELEASES = [{ version: "0.1.0", commit: "d3050d9cddbf30dd1a50ea989cc4b1dbefe571d9" }];

/** For a hook that may have to install and build a release first. */
export const BUILD_TIMEOUT_MS = 15 * 60_000;

export const TODAY = programsIn(projectRoot);

function programsIn(root) {
  return { cli: join(root, "dist/abcd.js"), bundle: join(root, "dist/cloud/abcd.mjs") };
}

/** The release's programs, built once from this repository's history with its own lock file. */
export async function buildOf(release) {
  mkdirSync(toolsFolder, { recursive: true });
  // npm takes a prefix behind a symbolic link for a dependency that the lock file lacks.
  const folder = join(realpathSync(toolsFolder), `abcd-${release.commit}`);
  const finished = join(folder, "finished");
  // The test files run at once, and each needs it.
  const retries = { retries: BUILD_TIMEOUT_MS / 500, factor: 1, minTimeout: 500 };
  const unlock = await lock(folder, { realpath: false, stale: 60_000, retries });
  try {
    if (!existsSync(finished)) {
      await build(release, folder);
      writeFileSync(finished, "");
    }
  } finally {
    await unlock();
  }
  return programsIn(folder);
}

async function build({ version, commit }, folder) {
  const git = execa({ cwd: projectRoot });
  if ((await git("git", ["cat-file", "-e", `${commit}^{commit}`], { reject: false })).failed) {
    throw new Error(
      `Release ${version} is built from commit ${commit}, which is not here. The upgrade tests need a git clone ` +
        "with the whole history: in a shallow one, run `git fetch --unshallow`.",
    );
  }
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder);
  await git("git", ["archive", commit], { buffer: false }).pipe("tar", ["-x", "-C", folder]);
  const npm = (...args) => execa("npm", [...args, "--prefix", folder], { cwd: folder });
  await npm("ci", "--ignore-scripts", "--include=dev", "--no-audit", "--no-fund");
  await npm("run", "build");
}

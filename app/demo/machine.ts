import { copyFile, mkdir, mkdtemp, realpath, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { execa } from "execa";
import { builtFile, removeFolder } from "../../adapters/system/files.ts";
import { isRoot } from "../../adapters/system/processes.ts";
import { cancelSignal } from "../../adapters/system/scope.ts";
import { refusal } from "../../domain/refusal.ts";

interface DemoResult {
  readonly stdout: string;
  readonly all: string;
  readonly failed: boolean;
}

/** A scratch computer: its own home, git identity and Temporal, with an ordinary user to run as. */
export interface DemoMachine {
  readonly origin: string;
  /** Runs a program in the project. Its stderr goes to `onProgress` line by line. */
  run(command: readonly string[], onProgress?: (line: string) => void): Promise<DemoResult>;
  remove(): Promise<void>;
}

interface DemoUser {
  readonly prefix: readonly string[];
  readonly ids: { readonly uid?: number; readonly gid?: number };
}

const NOBODY = 65_534;

export async function createDemoMachine(temporal: string): Promise<DemoMachine> {
  const user = await ordinaryUser();
  const folder = await realpath(await mkdtemp(join(tmpdir(), "abcd-demo-")));
  const [project, home] = [join(folder, "shop"), join(folder, "home")];
  await Promise.all([mkdir(project), mkdir(home)]);
  await Promise.all(Object.entries(DEMO_FILES).map(([name, text]) => writeFile(join(project, name), text)));
  await writeFile(
    join(home, ".gitconfig"),
    "[user]\nname = abcd demo\nemail = demo@example.com\n[init]\ndefaultBranch = main\n",
  );
  const ownTemporal = user.ids.uid ? join(folder, "temporal") : temporal;
  if (user.ids.uid) {
    await copyFile(temporal, ownTemporal);
    await execa("chown", ["-R", `${NOBODY}:${NOBODY}`, folder]);
  }
  const env = {
    PATH: [dirname(process.execPath), process.env.PATH].join(delimiter),
    HOME: home,
    ABCD_HOME: join(home, "abcd"),
    ABCD_TEMPORAL_BIN: ownTemporal,
    GIT_CONFIG_NOSYSTEM: "1",
  };
  const run = async (command: readonly string[], onProgress?: (line: string) => void): Promise<DemoResult> => {
    const [program = "", ...args] = [...user.prefix, ...command];
    const options = {
      ...user.ids,
      cwd: project,
      env,
      extendEnv: false,
      stdin: "ignore",
      all: true,
      reject: false,
    } as const;
    const child = execa(program, args, { ...options, cancelSignal: cancelSignal() });
    if (onProgress) for await (const line of child.iterable({ from: "stderr" })) onProgress(line);
    const { stdout, all, failed } = await child;
    return { stdout, all, failed };
  };
  return {
    origin: join(folder, "origin.git"),
    run,
    async remove() {
      await run([process.execPath, builtFile("abcd.js"), "server", "stop"]);
      await removeFolder(folder);
    },
  };
}

/** A local session refuses root. Root becomes `nobody`, or, where abcd is installed out of nobody's reach, a user in a namespace. */
async function ordinaryUser(): Promise<DemoUser> {
  if (!isRoot()) return { prefix: [], ids: {} };
  const candidates: DemoUser[] = [
    { prefix: [], ids: { uid: NOBODY, gid: NOBODY } },
    { prefix: ["unshare", "--map-user=1000", "--map-group=1000"], ids: {} },
  ];
  for (const user of candidates) {
    const [program = "", ...args] = [...user.prefix, process.execPath, builtFile("abcd.js"), "--version"];
    if (!(await execa(program, args, { ...user.ids, cwd: "/", reject: false })).failed) return user;
  }
  throw refusal("running-as-root", { what: "The demo's agent, for which no other user here can read abcd," });
}

export const BUG = "the total is off by one";

/** A small project with a real bug, which its own test catches. */
const DEMO_FILES: Readonly<Record<string, string>> = {
  "total.mjs": `export function total(prices) {
  let sum = 0;
  for (let i = 1; i < prices.length; i++) sum += prices[i];
  return sum;
}
`,
  "total.test.mjs": `import assert from "node:assert";
import test from "node:test";
import { total } from "./total.mjs";

test("adds every price", () => assert.equal(total([1, 2, 3]), 6));
`,
};

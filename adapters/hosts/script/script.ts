import { existsSync } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, posix } from "node:path";
import { execa } from "execa";
import type { Diagnosis } from "../../../domain/diagnosis.ts";
import type { Session } from "../../../domain/hand-off/progress.ts";
import { CONNECTORS_FOLDER } from "../../../domain/paths.ts";
import { reasonFor, refusal } from "../../../domain/refusal.ts";
import { gitEnvironment } from "../../git/git.ts";
import type { Tree, TreeFile } from "../../git/tree.ts";
import { loginVariables } from "../../git/url-login.ts";
import { workPath } from "../../home/request-files.ts";
import { logTail, readText } from "../../system/files.ts";
import { askProgram, endProcess, endProcessTree, findProgram, startDetached } from "../../system/processes.ts";
import { type Environment, environment } from "../../system/scope.ts";
import { readEnvironmentId } from "../../working-copy/settings.ts";
import type { Connector, Driver, SessionContext } from "../host.ts";
import { launchClone, refreshLaunchClone } from "../launch-clone.ts";
import { launchRefusal, parseConnectorConf, type ScriptDeclaration, statusIn } from "./declaration.ts";

const CONF_MAX_BYTES = 65_536;
const LAUNCH_TIMEOUT_MS = 5 * 60_000;
const GRACE_MS = 5_000;
const ASK_TIMEOUT_MS = 30_000;

/** The connectors that a repository declares as folders of scripts. */
export async function readScriptConnectors(
  tree: Tree,
  files: readonly TreeFile[],
  ignoresUnknownKeys = false,
): Promise<Connector[]> {
  const confs = files.filter(
    ({ path }) => posix.basename(path) === "connector.conf" && posix.join(path, "../..") === CONNECTORS_FOLDER,
  );
  const texts = await tree.read(confs, CONF_MAX_BYTES);
  return confs.map(({ path: file }, index) => {
    const text = texts[index];
    if (text === undefined) throw refusal("bad-config", { file, problem: "it is a symbolic link, or too large" });
    const folder = posix.dirname(file);
    const { name, wip_prefix: wipPrefix, ...scripts } = parseConnectorConf(text, file, ignoresUnknownKeys);
    if (name !== posix.basename(folder))
      throw refusal("bad-config", { file, problem: "name is not its folder's name" });
    for (const [key, script] of Object.entries(scripts)) {
      const path = posix.join(folder, script);
      if (
        !path.startsWith(`${folder}/`) ||
        !files.some((found) => found.path === path && found.kind === "executable")
      ) {
        throw refusal("bad-config", {
          file,
          problem: `${key} must name an executable file inside its folder, and no symbolic link`,
        });
      }
    }
    const newerKey = ["status", "cancel"].find((key) => key in scripts);
    return { name, kind: "script", wipPrefix, newerKey, driver: scriptDriver(name, folder, scripts) };
  });
}

function scriptDriver(
  connector: string,
  folder: string,
  scripts: Omit<ScriptDeclaration, "name" | "wip_prefix">,
): Driver {
  const { is_remote: isRemote, launch, setup, status, cancel } = scripts;

  /** Runs origin's copy of a script that is given a session's id. */
  async function ask(
    script: string,
    context: SessionContext,
    { id }: Session,
  ): Promise<{ failed: boolean; stdout: string; stderr: string }> {
    const cwd = launchClone(context);
    if (!existsSync(join(cwd, folder, script))) await refreshLaunchClone(context);
    return askProgram(join(cwd, folder, script), [id], {
      cwd,
      env: await variablesOf(context),
      timeout: ASK_TIMEOUT_MS,
    });
  }

  return {
    async isRemote(root) {
      const options = { cwd: root, env: environment(), extendEnv: false, timeout: ASK_TIMEOUT_MS };
      return !(await execa(join(root, folder, isRemote), { ...options, stdio: "ignore", reject: false })).failed;
    },

    diagnose: ({ root }) => diagnoseScripts(connector, join(root, folder), scripts),

    setUp: async (root) => (setup ? runSetupScript(connector, root, posix.join(folder, setup)) : []),

    async prepare(context) {
      if (!launch) throw refusal("connector-cannot-launch", { connector });
      await refreshLaunchClone(context);
    },

    async launch(context, briefFile) {
      // The script is origin's copy. The working tree may hold an agent's unchecked work.
      const cwd = launchClone(context);
      const args = [await readEnvironmentId(context.checkout.root), context.defaultBranch, briefFile];
      const env = await variablesOf(context);
      // Its output goes to files: a session that it leaves running would hold a pipe open.
      const [log, errorLog] = [workPath(context.attempt, "launchOutput"), workPath(context.attempt, "launchLog")];
      const script = await startDetached([join(cwd, folder, launch ?? ""), ...args], { cwd, env, log, errorLog }).catch(
        (error: Error) => {
          throw refusal(
            "host-tool-missing",
            { connector },
            `The launch script cannot be run. Check its first line.\n${error.message}`,
          );
        },
      );
      const timer = setTimeout(() => endProcess(script.process, GRACE_MS), LAUNCH_TIMEOUT_MS);
      const exitCode = await script.exited.finally(() => clearTimeout(timer));
      const stdout = (await readText(log)) ?? "";
      const refused = launchRefusal(exitCode, connector, await logTail(errorLog), stdout);
      if (refused) throw refused;
      const field = (name: string): string | undefined => new RegExp(`^${name}=(.+)$`, "m").exec(stdout)?.[1]?.trim();
      const id = field("id");
      return exitCode === 0 && id ? { id, link: field("link") ?? null } : undefined;
    },

    ...(status && {
      hasFreeStatus: true,
      async status(context, session) {
        const { failed, stdout } = await ask(status, context, session);
        return failed ? { state: "unknown" } : statusIn(stdout);
      },
    }),

    ...(cancel && {
      async cancel(context, session) {
        const { failed, stderr } = await ask(cancel, context, session);
        if (failed) throw refusal("cancel-failed", { connector }, stderr);
      },
    }),
  };
}

async function variablesOf(context: SessionContext): Promise<Environment> {
  return gitEnvironment({
    ...(await loginVariables(context.checkout)),
    PWD: launchClone(context),
    ABCD_ITEM: context.item,
    ABCD_ATTEMPT: context.attempt,
    ABCD_BRANCH: context.branch,
    ABCD_MAX_USD: context.maxUsd?.toString(),
  });
}

/** Runs no script, since the only one that knows the host's tool and login also starts a session. */
async function diagnoseScripts(
  connector: string,
  folder: string,
  { launch }: Pick<ScriptDeclaration, "launch">,
): Promise<Diagnosis[]> {
  const name = `${connector} launch script`;
  if (!launch) {
    const { message, fix } = reasonFor("connector-cannot-launch", { connector });
    return [{ name, status: "not configured", detail: message, fix }];
  }
  const [firstLine = ""] = ((await readText(join(folder, launch))) ?? "").split("\n");
  if (firstLine.endsWith("\r"))
    return [{ name, status: "fail", detail: `${launch} has Windows line ends.`, fix: "Save it with LF line ends." }];
  const interpreter = /^#!\s*(?:\S*\/env\s+(?:-S\s+)?)?(\S+)/.exec(firstLine)?.[1];
  if (interpreter && !(await findProgram(interpreter))) {
    const detail = `${launch} needs ${interpreter}, which is missing.`;
    return [{ name, status: "fail", detail, fix: "Install it, or change the script's first line." }];
  }
  return [{ name, status: "ok", detail: `${launch} can be run. It checks the host's tool and login at each send.` }];
}

const SETUP_TIMEOUT_MS = 10 * 60_000;

/** Runs a connector's `setup` script, and gives the last lines that it printed. */
async function runSetupScript(connector: string, root: string, script: string): Promise<string[]> {
  // Its output goes to files: a service that it leaves running would hold a pipe open.
  const folder = await mkdtemp(join(tmpdir(), "abcd-setup-"));
  const [log, errorLog] = [join(folder, "out"), join(folder, "errors")];
  const failure = (detail: string): Error => refusal("connector-setup-failed", { connector, script }, detail);
  try {
    const started = await startDetached([join(root, script)], { cwd: root, env: environment(), log, errorLog }).catch(
      (error: Error) => {
        throw failure(`It cannot be run. Check its first line.\n${error.message}`);
      },
    );
    const timer = setTimeout(() => endProcessTree(started.process, GRACE_MS), SETUP_TIMEOUT_MS);
    const exitCode = await started.exited.finally(() => clearTimeout(timer));
    if (exitCode !== 0) throw failure((await logTail(errorLog)) || (await logTail(log)));
    return (await logTail(log)).split("\n").filter((line) => line.trim() !== "");
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

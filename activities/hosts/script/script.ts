import { join, posix } from "node:path";
import { execa } from "execa";
import { CONNECTORS_FOLDER } from "../../../domain/paths.ts";
import { refusal } from "../../../domain/refusal.ts";
import { launchRefusal, parseConnectorConf, type ScriptDeclaration } from "../../../domain/script-connector.ts";
import { gitEnvironment } from "../../git/git.ts";
import type { Tree, TreeFile } from "../../git/tree.ts";
import { requestPath } from "../../home/requests.ts";
import { readEnvironmentId } from "../../project/personal.ts";
import { readText } from "../../system/files.ts";
import { logTail } from "../../system/log-tail.ts";
import { endProcess, startDetached } from "../../system/processes.ts";
import { environment } from "../../system/scope.ts";
import type { Connector, Driver } from "../host.ts";
import { launchClone, refreshLaunchClone } from "../launch-clone.ts";
import { diagnoseScripts } from "./diagnose.ts";
import { runSetupScript } from "./set-up.ts";

const CONF_MAX_BYTES = 65_536;
const LAUNCH_TIMEOUT_MS = 5 * 60_000;
const GRACE_MS = 5_000;
const IS_REMOTE_TIMEOUT_MS = 30_000;

/** The connectors that a repository declares as folders of scripts. */
export async function readScriptConnectors(tree: Tree, files: readonly TreeFile[]): Promise<Connector[]> {
  const confs = files.filter(
    ({ path }) => posix.basename(path) === "connector.conf" && posix.join(path, "../..") === CONNECTORS_FOLDER,
  );
  const texts = await tree.read(confs, CONF_MAX_BYTES);
  return confs.map(({ path: file }, index) => {
    const text = texts[index];
    if (text === undefined) throw refusal("bad-config", { file, problem: "it is a symbolic link, or too large" });
    const folder = posix.dirname(file);
    const { name, wip_prefix: wipPrefix, ...scripts } = parseConnectorConf(text, file);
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
    return { name, kind: "script", wipPrefix, driver: scriptDriver(name, folder, scripts) };
  });
}

function scriptDriver(
  connector: string,
  folder: string,
  scripts: Omit<ScriptDeclaration, "name" | "wip_prefix">,
): Driver {
  const { is_remote: isRemote, launch, setup } = scripts;
  return {
    async isRemote(root) {
      const options = { cwd: root, env: environment(), extendEnv: false, timeout: IS_REMOTE_TIMEOUT_MS };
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
      const env = gitEnvironment({
        PWD: cwd,
        ABCD_ITEM: context.item,
        ABCD_ATTEMPT: context.attempt,
        ABCD_BRANCH: context.branch,
      });
      // Its output goes to files: a session that it leaves running would hold a pipe open.
      const [log, errorLog] = [requestPath(context.attempt, "launch.out"), requestPath(context.attempt, "launch.log")];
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
      const refused = launchRefusal(exitCode, connector, await logTail(errorLog));
      if (refused) throw refused;
      const stdout = (await readText(log)) ?? "";
      const field = (name: string): string | undefined => new RegExp(`^${name}=(.+)$`, "m").exec(stdout)?.[1]?.trim();
      const id = field("id");
      return exitCode === 0 && id ? { id, link: field("link") ?? null } : undefined;
    },
  };
}

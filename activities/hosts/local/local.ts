import { realpath } from "node:fs/promises";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod";
import { refusal } from "../../../domain/refusal.ts";
import { checkOutSubmodules, cloneForSession } from "../../git/clone.ts";
import { git, gitEnvironment } from "../../git/git.ts";
import { requireIdentity } from "../../git/identity.ts";
import { homePath } from "../../home/home.ts";
import { requestPath } from "../../home/requests.ts";
import { readStored, writeStored } from "../../system/files.ts";
import { findProgram } from "../../system/find-program.ts";
import { builtFile } from "../../system/installation.ts";
import { logTail } from "../../system/log-tail.ts";
import { endProcessTree, isRoot, isRunning, KnownProcess, startDetached } from "../../system/processes.ts";
import { environment } from "../../system/scope.ts";
import type { Host, SessionContext } from "../host.ts";

const Settings = z.object({
  agent: z
    .array(z.string().min(1))
    .min(1)
    .describe("The agent's command, as a list of words. It gets the brief on stdin."),
});

const GRACE_MS = 5_000;

const cloneOf = ({ clones, item, attempt }: SessionContext): string => join(clones, "sessions", `${item}-${attempt}`);
const logOf = ({ attempt }: SessionContext): string => requestPath(attempt, "session.log");
const processFileOf = ({ attempt }: SessionContext): string => requestPath(attempt, "session-process.json");

/** Any agent command, run on this computer in a fresh clone of origin. */
export const local: Host<typeof Settings> = {
  kind: "local",
  wipPrefix: "abcd-wip/",
  settings: Settings,
  offer: async (_root, { agent }) => ({
    settings: agent ? { agent: wordsOf(agent) } : undefined,
    isReady: agent !== undefined,
    advice: agent ? [] : ['Name the agent to run with `--agent "<command>"`.'],
  }),
  driver: (connector, { agent }) => ({
    // The marker names the clone, so a shell that inherits it is still no session anywhere else.
    isRemote: async (root) => environment().ABCD_LOCAL_SESSION === (await realpath(root)),

    async prepare(context) {
      if (isRoot()) throw refusal("running-as-root", { what: "A local session" });
      const { name, email } = await requireIdentity(context.checkout.root, "author");
      const clone = cloneOf(context);
      await cloneForSession(context.checkout, clone);
      const [program = ""] = agent;
      if (!(await findProgram(program.includes("/") ? resolve(clone, program) : program))) {
        throw refusal("host-tool-missing", { connector }, `${program} is not an executable file, nor on PATH.`);
      }
      await checkOutSubmodules(clone);
      await git(clone, ["config", "user.name", name]);
      await git(clone, ["config", "user.email", email]);
      // Nobody is there to unlock a signing key.
      await git(clone, ["config", "commit.gpgSign", "false"]);
    },

    async launch(context, briefFile) {
      const cwd = await realpath(cloneOf(context));
      const env = gitEnvironment({
        PWD: cwd,
        ABCD_LOCAL_SESSION: cwd,
        ABCD_ITEM: context.item,
        ABCD_ATTEMPT: context.attempt,
        ABCD_BRANCH: context.branch,
        ABCD_BRIEF: briefFile,
        ABCD_HOME: homePath(),
        ABCD_CLI: builtFile("abcd.js"),
      });
      const started = await startDetached(agent, { cwd, env, log: logOf(context), stdinFile: briefFile });
      await writeStored(processFileOf(context), started.process);
      return { id: `local-${started.process.pid}`, link: pathToFileURL(logOf(context)).href };
    },

    hasFreeStatus: true,
    async status(context) {
      const known = await readStored(processFileOf(context), KnownProcess);
      if (!known) return { state: "unknown" };
      return (await isRunning(known))
        ? { state: "running" }
        : { state: "ended", detail: await logTail(logOf(context)) };
    },

    async cancel(context) {
      const known = await readStored(processFileOf(context), KnownProcess);
      if (known) await endProcessTree(known, GRACE_MS);
    },
  }),
};

/** A command with quotes or other shell syntax is kept whole, for a shell to read. */
function wordsOf(command: string): string[] {
  return /^[\w\s@%+:,./-]+$/.test(command) ? command.trim().split(/\s+/) : ["sh", "-c", command];
}

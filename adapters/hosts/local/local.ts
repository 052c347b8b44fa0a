import { realpath } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod";
import { checkOutSubmodules, cloneForSession } from "../../git/clone.ts";
import { keepSettings } from "../../git/fill.ts";
import { gitEnvironment } from "../../git/git.ts";
import { isSet, requireIdentity, SIGNS_ON_REFUSAL } from "../../git/own-commits.ts";
import { readOwnSettings } from "../../git/settings.ts";
import { loginVariables } from "../../git/url-login.ts";
import { homePath, sessionsFolder } from "../../home/home.ts";
import { workPath } from "../../home/request-files.ts";
import { builtFile, readStored, writeStored } from "../../system/files.ts";
import { endProcessTree, isRunning, KnownProcess, startDetached } from "../../system/processes.ts";
import { environment } from "../../system/scope.ts";
import type { Host, SessionContext } from "../host.ts";
import { diagnoseAgent, offerAgent, outsideAnyAgent, requireAgent, requireOrdinaryUser, withCap } from "./agents.ts";
import { readAgentOutput } from "./output.ts";

const Settings = z.object({
  agent: z
    .array(z.string().min(1))
    .min(1)
    .describe("The agent's command, as a list of words. It gets the brief on stdin."),
});

const GRACE_MS = 5_000;

const cloneOf = ({ clones, item, attempt }: SessionContext): string =>
  join(sessionsFolder(clones), `${item}-${attempt}`);
const logOf = ({ attempt }: SessionContext): string => workPath(attempt, "sessionLog");
const processFileOf = ({ attempt }: SessionContext): string => workPath(attempt, "sessionProcess");

/** Any agent command, run on this computer in a fresh clone of origin. */
export const local: Host<typeof Settings> = {
  kind: "local",
  wipPrefix: "abcd-wip/",
  settings: Settings,
  offer: (_root, { agent }) => offerAgent(agent),
  driver: (connector, { agent }) => ({
    // The marker names the clone, so a shell that inherits it is still no session anywhere else.
    isRemote: async (root) => environment().ABCD_LOCAL_SESSION === (await realpath(root)),

    async prepare(context) {
      requireOrdinaryUser();
      const { name, email } = await requireIdentity(context.checkout.root, "author");
      const clone = cloneOf(context);
      // Nobody is there to unlock a signing key.
      await cloneForSession(context.checkout, clone, [
        `user.name=${name}`,
        `user.email=${email}`,
        "commit.gpgSign=false",
      ]);
      await requireAgent(connector, agent, clone);
      await checkOutSubmodules(context.checkout, clone);
      if (await isSet(context.checkout.root, "commit.gpgSign"))
        await keepSettings(clone, [
          ...(await readOwnSettings(context.checkout.root)).signing,
          `${SIGNS_ON_REFUSAL}=true`,
        ]);
    },

    async launch(context, briefFile) {
      const cwd = await realpath(cloneOf(context));
      const env = gitEnvironment({
        ...(await loginVariables(context.checkout)),
        PWD: cwd,
        ABCD_LOCAL_SESSION: cwd,
        ABCD_ITEM: context.item,
        ABCD_ATTEMPT: context.attempt,
        ABCD_BRANCH: context.branch,
        ABCD_BRIEF: briefFile,
        ABCD_MAX_USD: context.maxUsd?.toString(),
        ABCD_HOME: homePath(),
        ABCD_CLI: builtFile("abcd.js"),
      });
      const started = await startDetached(withCap(agent, context.maxUsd), {
        cwd,
        env: outsideAnyAgent(env),
        log: logOf(context),
        stdinFile: briefFile,
      });
      await writeStored(processFileOf(context), started.process);
      return { id: `local-${started.process.pid}`, link: pathToFileURL(logOf(context)).href };
    },

    sessionFolder: cloneOf,
    hasFreeStatus: true,
    hasLateUsage: true,
    async status(context) {
      const known = await readStored(processFileOf(context), KnownProcess);
      if (!known) return { state: "unknown" };
      return (await isRunning(known))
        ? { state: "running" }
        : { state: "ended", ...(await readAgentOutput(logOf(context))) };
    },

    diagnose: ({ root }) => diagnoseAgent(connector, agent, root),

    async cancel(context) {
      const known = await readStored(processFileOf(context), KnownProcess);
      if (known) await endProcessTree(known, GRACE_MS);
    },
  }),
};

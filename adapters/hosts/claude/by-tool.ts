import { execa } from "execa";
import type { Session } from "../../../domain/hand-off/progress.ts";
import { refusal } from "../../../domain/refusal.ts";
import { gitEnvironment } from "../../git/git.ts";
import { journal } from "../../home/request-files.ts";
import type { Environment } from "../../system/scope.ts";
import type { SessionContext } from "../host.ts";
import { launchClone } from "../launch-clone.ts";
import {
  INSTALL_THE_APP,
  isQuestion,
  MAY_HAVE_STARTED,
  ownWords,
  quoteTool,
  refusalFor,
  screenText,
  sessionInJson,
  sessionOnScreen,
} from "./output.ts";
import { runOnTerminal } from "./terminal.ts";
import { requireTool } from "./tool.ts";

export interface Launch {
  readonly connector: string;
  readonly context: SessionContext;
  readonly brief: string;
}

const TIMEOUT_MS = 3 * 60_000;
/** Linux passes no argument over 128 KiB. */
const LONGEST_ARGUMENT_BYTES = 130_000;

/** It says so as it reads its arguments, before anything can start. */
const TAKES_NO_REF = /unknown option '--ref'|--ref (?:requires|is only \w+ with) --environment/;

function inLaunchClone(context: SessionContext): { cwd: string; env: Environment } {
  const cwd = launchClone(context);
  return { cwd, env: gitEnvironment({ PWD: cwd }) };
}

export async function launchSelfHosted(launch: Launch, environment: string): Promise<Session | undefined> {
  const { connector, context, brief } = launch;
  const args = ["-p", "--environment", environment, "--ref", context.defaultBranch, "--output-format", "json"];
  const { stdout, all = "" } = await execa(await requireTool(connector), args, {
    ...inLaunchClone(context),
    extendEnv: false,
    input: brief,
    all: true,
    timeout: TIMEOUT_MS,
    reject: false,
  });
  return sessionInJson(stdout ?? "") ?? refuseIfCertain(launch, screenText(all));
}

export async function launchOnTerminal(launch: Launch): Promise<Session | undefined> {
  const { connector, context, brief } = launch;
  if (Buffer.byteLength(brief) > LONGEST_ARGUMENT_BYTES)
    throw refusal("brief-too-long", { connector, limit: `${LONGEST_ARGUMENT_BYTES} bytes` });
  const isEnough = (output: string): boolean => {
    const screen = screenText(output);
    return sessionOnScreen(screen, brief) !== undefined || isQuestion(ownWords(screen, brief));
  };
  const command = [await requireTool(connector), "--cloud", brief, "--name", `abcd ${context.item}`];
  const run = async (...more: string[]): Promise<string> =>
    screenText(
      await runOnTerminal([...command, ...more], { ...inLaunchClone(context), timeoutMs: TIMEOUT_MS, isEnough }),
    );
  // With --ref it refuses a repository that it cannot clone. Without, it uploads a copy that has no origin to push to.
  let screen = await run("--ref", context.defaultBranch);
  const words = ownWords(screen, brief);
  if (!sessionOnScreen(screen, brief) && TAKES_NO_REF.test(words) && !MAY_HAVE_STARTED.test(words)) {
    await journal(
      context.attempt,
      `This claude takes no --ref, so nothing shows that the session can push. ${INSTALL_THE_APP}.`,
    );
    screen = await run();
  }
  return sessionOnScreen(screen, brief) ?? refuseIfCertain(launch, screen);
}

async function refuseIfCertain({ connector, context, brief }: Launch, screen: string): Promise<undefined> {
  const words = ownWords(screen, brief);
  const refused = refusalFor(connector, words, launchClone(context));
  if (refused) throw refused;
  await journal(context.attempt, `No session was named: look at https://claude.ai/code. ${quoteTool(words)}`);
  return undefined;
}

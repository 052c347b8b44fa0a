import { once } from "node:events";
import { chmod, rm } from "node:fs/promises";
import { connect, createServer, type Server } from "node:net";
import { json } from "node:stream/consumers";
import * as z from "zod";
import { homePath } from "../adapters/home/home.ts";
import { KnownProcess } from "../adapters/system/processes.ts";
import { OngoingFailure, StoredReason } from "../domain/hand-off/progress.ts";
import { RequestId } from "../domain/ids.ts";

const SOCKET_NAME = "worker.sock";
const ANSWER_TIMEOUT_MS = 20_000;
const FAILURES_TIMEOUT_MS = 3_000;

/** One of client/calls.ts. A worker of another build, or for another server, passes over it. */
const TemporalCall = z.object({
  build: z.string(),
  target: z.string(),
  scope: z.object({ home: z.string(), origin: z.string() }),
  name: z.string(),
  args: z.array(z.unknown()),
});
export type TemporalCall = z.infer<typeof TemporalCall>;

/** A verb's environment, for the checkouts and requests that `keys` names. It never touches a disk. */
export const VerbMessage = z.object({
  keys: z.array(z.string()),
  environment: z.record(z.string(), z.string().optional()),
  /** From `abcd ui`: where the server's Web UI is. The answer then has a `frontPort`. */
  uiPort: z.int().nullish(),
  /** The answer then has these requests' `ongoing`. */
  failuresOf: z.union([z.array(RequestId), z.literal("all")]).optional(),
  /** The answer then has its `answer`. */
  call: TemporalCall.optional(),
});
export type VerbMessage = z.infer<typeof VerbMessage>;

export const WorkerIdentity = z.object({
  process: KnownProcess,
  build: z.string(),
  target: z.string(),
  frontPort: z.int().optional(),
  ongoing: z.array(OngoingFailure).optional(),
  answer: z
    .object({ result: z.unknown().optional(), reason: StoredReason.optional(), detail: z.string().optional() })
    .optional(),
});
export type WorkerIdentity = z.infer<typeof WorkerIdentity>;

/** A socket's path may be only about 100 bytes long, so it is named from inside the home. Both uses are synchronous. */
function fromHome<Result>(use: () => Result): Result {
  const before = process.cwd();
  process.chdir(homePath());
  try {
    return use();
  } finally {
    returnTo(before);
  }
}

/** The folder may be deleted while a verb waits in it. The root then stands in, where no repository is found by mistake. */
function returnTo(folder: string): void {
  try {
    process.chdir(folder);
    // Node keeps this answer, which it could not get once the folder has gone.
    process.cwd();
  } catch {
    process.chdir("/");
  }
}

/** Who the running worker is; undefined when none answers. */
export async function askWorker(
  message: VerbMessage = { keys: [], environment: {} },
  timeoutMs = ANSWER_TIMEOUT_MS,
): Promise<WorkerIdentity | undefined> {
  try {
    const socket = fromHome(() => connect({ path: SOCKET_NAME, signal: AbortSignal.timeout(timeoutMs) }));
    socket.end(JSON.stringify(message));
    return WorkerIdentity.parse(await json(socket));
  } catch {
    return undefined;
  }
}

/** What the worker is failing at. A worker that is slow to say holds up no list. */
export async function askFailures(failuresOf: RequestId[] | "all"): Promise<OngoingFailure[]> {
  if (failuresOf.length === 0) return [];
  return (await askWorker({ keys: [], environment: {}, failuresOf }, FAILURES_TIMEOUT_MS))?.ongoing ?? [];
}

export async function listenForVerbs(answer: (message: VerbMessage) => Promise<WorkerIdentity>): Promise<Server> {
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    socket.on("error", () => {});
    json(socket.iterator({ destroyOnReturn: false }))
      .then(async (value) => socket.end(JSON.stringify(await answer(VerbMessage.parse(value)))))
      .catch(() => socket.destroy());
  });
  await rm(homePath(SOCKET_NAME), { force: true });
  await once(
    fromHome(() => server.listen(SOCKET_NAME)),
    "listening",
  );
  await chmod(homePath(SOCKET_NAME), 0o600);
  return server;
}

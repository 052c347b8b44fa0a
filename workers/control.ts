import { once } from "node:events";
import { chmod, rm } from "node:fs/promises";
import { connect, createServer, type Server } from "node:net";
import { json } from "node:stream/consumers";
import * as z from "zod";
import { homePath } from "../activities/home/home.ts";
import { KnownProcess } from "../activities/system/processes.ts";

const SOCKET_NAME = "worker.sock";
const ANSWER_TIMEOUT_MS = 20_000;

/** A verb's environment, for the checkouts and requests that `keys` names. It never touches a disk. */
const Greeting = z.object({
  keys: z.array(z.string()),
  environment: z.record(z.string(), z.string().optional()),
  /** From `abcd ui`: where the server's Web UI is. The answer then has a `frontPort`. */
  uiPort: z.int().nullish(),
});
export type Greeting = z.infer<typeof Greeting>;

const WorkerIdentity = z.object({
  process: KnownProcess,
  build: z.string(),
  target: z.string(),
  frontPort: z.int().optional(),
});
export type WorkerIdentity = z.infer<typeof WorkerIdentity>;

/** A socket's path may be only about 100 bytes long, so it is named from inside the home. Both uses are synchronous. */
function fromHome<Result>(use: () => Result): Result {
  const before = process.cwd();
  process.chdir(homePath());
  try {
    return use();
  } finally {
    process.chdir(before);
  }
}

/** Who the running worker is; undefined when none answers. */
export async function greetWorker(
  greeting: Greeting = { keys: [], environment: {} },
): Promise<WorkerIdentity | undefined> {
  try {
    const socket = fromHome(() => connect({ path: SOCKET_NAME, signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS) }));
    socket.end(JSON.stringify(greeting));
    return WorkerIdentity.parse(await json(socket));
  } catch {
    return undefined;
  }
}

export async function listenForVerbs(answer: (greeting: Greeting) => Promise<WorkerIdentity>): Promise<Server> {
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    socket.on("error", () => {});
    json(socket.iterator({ destroyOnReturn: false }))
      .then(async (value) => socket.end(JSON.stringify(await answer(Greeting.parse(value)))))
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

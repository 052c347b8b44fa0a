import { once } from "node:events";
import { connect } from "node:net";
import { hasCode } from "../activities/system/files.ts";
import type { Environment } from "../activities/system/scope.ts";

/** The variables that name a socket which ends with a login: ssh's agent, the keyring's bus, and an editor's askpass. */
const PATH_IN: Readonly<Record<string, (value: string) => string | undefined>> = {
  SSH_AUTH_SOCK: (value) => value,
  DBUS_SESSION_BUS_ADDRESS: (value) => /^unix:path=([^,;%]+)(?:,[^;]*)?$/.exec(value)?.[1],
  VSCODE_GIT_IPC_HANDLE: (value) => value,
};

const PROBE_MS = 1_000;

/**
 * `own`, with each of its login sockets that has died replaced by the first live one among `others`. Nothing else is
 * taken from them, and a shell that had no agent, or whose agent lives, is given nobody else's.
 */
export async function withLiveSockets(own: Environment, others: () => readonly Environment[]): Promise<Environment> {
  let mended = own;
  for (const [name, pathIn] of Object.entries(PATH_IN)) {
    const path = pathIn(own[name] ?? "");
    if (!path || !(await isDead(path))) continue;
    for (const value of new Set(others().map((other) => other[name]))) {
      const otherPath = pathIn(value ?? "");
      if (!otherPath || (await isDead(otherPath))) continue;
      mended = { ...mended, [name]: value };
      break;
    }
  }
  return mended;
}

/** An agent that was killed leaves its socket's file behind, so only a connection tells. */
async function isDead(path: string): Promise<boolean> {
  const socket = connect({ path }).on("error", () => {});
  try {
    await once(socket, "connect", { signal: AbortSignal.timeout(PROBE_MS) });
    return false;
  } catch (error) {
    return hasCode(error, "ENOENT", "ENOTDIR", "ECONNREFUSED", "ENOTSOCK");
  } finally {
    socket.destroy();
  }
}

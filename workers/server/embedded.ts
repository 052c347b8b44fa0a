import { setTimeout as delay } from "node:timers/promises";
import { Connection } from "@temporalio/client";
import getPort, { clearLockedPorts } from "get-port";
import { ensureHome, homePath } from "../../adapters/home/home.ts";
import { logTail } from "../../adapters/system/files.ts";
import { isRunning, startRecorded } from "../../adapters/system/processes.ts";
import { refusal } from "../../domain/refusal.ts";
import { type ServerBinary, serverBinary } from "./binary.ts";
import { prepareNamespace, SEARCH_ATTRIBUTES } from "./namespace.ts";
import {
  addressOf,
  databaseFor,
  freshOutputFile,
  lastServer,
  recordServer,
  runningServer,
  type ServerState,
  sealDatabase,
  stopServer,
} from "./state.ts";

export const LOOPBACK = "127.0.0.1";
const START_TIMEOUT_MS = 90_000;
/** The server picks several ports some time before it binds them, and exits if another program was quicker. */
const START_TRIES = 3;
const POLL_MS = 100;

const DYNAMIC_CONFIG = [
  // The HTTP API is on even when headless, and any web page in the person's browser could start workflows through it.
  'frontend.httpAllowedHosts=["none.invalid"]',
  "frontend.enableServerVersionCheck=false",
  // So that the raised retention applies to the very first hand-off.
  'system.namespaceCacheRefreshInterval="1s"',
];

/** The running server, started if need be. The caller holds the life-cycle lock. */
export async function ensureServer(say: (text: string) => void, withUi = false): Promise<ServerState> {
  const running = await runningServer();
  if (running && (running.uiPort !== null || !withUi)) return running;
  await ensureHome();
  const binary = await serverBinary(say);
  await stopServer();
  return startServer(binary, withUi, START_TRIES);
}

async function startServer(binary: ServerBinary, withUi: boolean, triesLeft: number): Promise<ServerState> {
  const database = await databaseFor(binary);
  // The same port as before, where it is free, lets a running worker reconnect by itself.
  clearLockedPorts();
  const port = await getPort({ host: LOOPBACK, port: (await lastServer())?.port });
  // The UI answers reads under any Host header, so it runs only once `abcd ui` has asked.
  const uiPort = withUi ? await getPort({ host: LOOPBACK, exclude: [port] }) : null;
  const command = [
    ...[binary.path, "server", "start-dev", "--disable-config-env", "--disable-config-file", "--log-level", "error"],
    ...["--ip", LOOPBACK, "--port", String(port), "--db-filename", database, "--sqlite-pragma", "journal_mode=WAL"],
    ...(uiPort ? ["--ui-port", String(uiPort)] : ["--headless"]),
    ...SEARCH_ATTRIBUTES.flatMap(({ name, type }) => ["--search-attribute", `${name}=${type.name}`]),
    ...DYNAMIC_CONFIG.flatMap((setting) => ["--dynamic-config-value", setting]),
  ];
  const log = await freshOutputFile("server");
  const options = { cwd: homePath(), env: { HOME: homePath(), PATH: "/usr/bin:/bin" }, log };
  const starting = { port, uiPort, isReady: false };
  const { process, input } = await startRecorded(command, options, (known) =>
    recordServer({ ...starting, process: known }),
  );
  input.end();
  const state = { ...starting, process };
  if (!(await becomesReady(state))) {
    if (triesLeft > 1 && !(await isRunning(process))) return startServer(binary, withUi, triesLeft - 1);
    await stopServer();
    throw refusal("start-failed", { process: "Temporal server", log }, await logTail(log));
  }
  await sealDatabase(database);
  await recordServer({ ...state, isReady: true });
  return { ...state, isReady: true };
}

async function becomesReady(state: ServerState): Promise<boolean> {
  const deadline = performance.now() + START_TIMEOUT_MS;
  while (performance.now() < deadline && (await isRunning(state.process))) {
    // A new connection each time: one that has failed backs off for seconds.
    const connection = Connection.lazy({ address: addressOf(state), interceptors: [], channelArgs: NO_PROXY });
    try {
      await connection.withDeadline(Date.now() + 10_000, () => prepareNamespace(connection));
      return true;
    } catch {
      await delay(POLL_MS);
    } finally {
      await connection.close();
    }
  }
  return false;
}

/** gRPC would otherwise send even loopback traffic to the person's https_proxy. */
export const NO_PROXY = { "grpc.enable_http_proxy": 0 };

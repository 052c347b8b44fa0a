import { existsSync } from "node:fs";
import { mkdir, rm, symlink } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { ensureHome, homeId, homePath } from "../../adapters/home/home.ts";
import { writePrivate } from "../../adapters/system/files.ts";
import { launchdAgent, type Service, systemdUnit } from "../../domain/service.ts";
import { shellWord } from "../../domain/text.ts";
import { workerCommand } from "./watchdog.ts";

interface ServiceFile {
  readonly file: string;
  /** The link that makes it start at login, where the file alone does not. */
  readonly link?: string;
  readonly render: (service: Service) => string;
  readonly startNow: string;
}

/** Where things are, and never a key: the service's file is on disk. */
const NAMES = /^(PATH|ABCD_HOLDER_ID|TEMPORAL_(ADDRESS|NAMESPACE|PROFILE|TLS|TLS_SERVER_NAME))$/;
/** The service starts in another folder, so these are made absolute. */
const FILES = /^(ABCD_TEMPORAL_BIN|XDG_CONFIG_HOME|TEMPORAL_(CONFIG_FILE|TLS_\w+_PATH))$/;

export async function installService(): Promise<Pick<ServiceFile, "file" | "startNow">> {
  const name = await serviceName();
  const { file, link, render, startNow } = serviceFileFor(name);
  const kept = Object.entries(process.env).flatMap(([key, value]) =>
    value && FILES.test(key) ? [[key, resolve(value)]] : value && NAMES.test(key) ? [[key, value]] : [],
  );
  const variables = { ...Object.fromEntries(kept), ABCD_HOME: homePath() };
  await writePrivate(file, render({ name, command: workerCommand(), variables }));
  if (link) {
    await mkdir(dirname(link), { recursive: true });
    await rm(link, { force: true });
    await symlink(file, link);
  }
  return { file, startNow };
}

export async function uninstallService(): Promise<{ file: string; wasThere: boolean }> {
  const { file, link = file } = serviceFileFor(await serviceName());
  const wasThere = existsSync(file);
  for (const path of [link, file]) await rm(path, { force: true });
  return { file, wasThere };
}

export async function hasService(): Promise<boolean> {
  return existsSync(serviceFileFor(await serviceName()).file);
}

/** Each home has its own service. */
async function serviceName(): Promise<string> {
  await ensureHome();
  return `abcd-${await homeId()}`;
}

function serviceFileFor(name: string): ServiceFile {
  if (process.platform === "darwin") {
    const file = join(homedir(), "Library/LaunchAgents", `${name}.plist`);
    return { file, render: launchdAgent, startNow: `launchctl bootstrap gui/${process.getuid?.()} ${shellWord(file)}` };
  }
  const folder = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "systemd/user");
  return {
    file: join(folder, `${name}.service`),
    link: join(folder, "default.target.wants", `${name}.service`),
    render: systemdUnit,
    startNow: `systemctl --user daemon-reload && systemctl --user start ${name}`,
  };
}

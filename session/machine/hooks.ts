import { installPushHook } from "../../adapters/git/install-hook.ts";
import type { Connector } from "../../adapters/hosts/host.ts";
import type { Config } from "../../domain/config.ts";

export function installSessionHooks(root: string, { attribution }: Config, { driver }: Connector): Promise<void> {
  return installPushHook(root, { dropCoAuthors: attribution === "person", pushCommits: driver.mayLoseClone === true });
}

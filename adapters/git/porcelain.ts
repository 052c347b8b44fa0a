import { existsSync } from "node:fs";
import { type SimpleGit, simpleGit } from "simple-git";
import type { Identity } from "../../domain/commit.ts";
import { refusal } from "../../domain/refusal.ts";
import { cancelSignal } from "../system/scope.ts";
import { gitEnvironment, gitFailure, LONGEST_SILENCE_MS, NO_HOOKS } from "./git.ts";

// The everyday commands whose output simple-git parses, in git.ts's environment and with its timeout. Plumbing needs exact
// bytes, and a call to a remote must be able to end its ssh, so those go through `tryGit`.

async function withSimpleGit<Result>(
  folder: string,
  command: string,
  use: (client: SimpleGit) => Promise<Result>,
): Promise<Result> {
  if (!existsSync(folder)) throw refusal("folder-gone", { folder });
  const env = gitEnvironment();
  const client = simpleGit({
    baseDir: folder,
    config: [NO_HOOKS],
    // simple-git guards against settings from strangers. These are the person's own.
    allowEnvironment: Object.keys(env),
    allowConfig: ["*"],
    unsafe: { allowUnsafeConfigEnvCount: true },
    abort: cancelSignal(),
    timeout: { block: LONGEST_SILENCE_MS },
    completion: { onClose: true, onExit: false },
  });
  return use(client.env(env)).catch((error: Error) => {
    throw gitFailure([command], error.message);
  });
}

export async function gitVersion(folder: string): Promise<string> {
  const { installed, major, minor, patch } = await withSimpleGit(folder, "version", (client) => client.version());
  if (!installed) throw refusal("git-missing", {});
  return [major, minor, Number.parseInt(String(patch), 10) || 0].join(".");
}

export async function setOriginAndAuthor(root: string, origin: string, { name, email }: Identity): Promise<void> {
  await withSimpleGit(root, "config", async (client) => {
    await client.addRemote("origin", origin);
    await client.addConfig("user.name", name);
    await client.addConfig("user.email", email);
  });
}

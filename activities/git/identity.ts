import type { Identity } from "../../domain/commit.ts";
import { refusal } from "../../domain/refusal.ts";
import type { Environment } from "../system/scope.ts";
import { tryGit } from "./git.ts";

/** Whom git would name on a new commit here; undefined where it would have to guess. */
export async function readIdentity(root: string, role: "author" | "committer"): Promise<Identity | undefined> {
  const { stdout } = await tryGit(root, ["var", `GIT_${role.toUpperCase()}_IDENT`], {
    config: ["user.useConfigOnly=true"],
  });
  const [, name, email] = /^(.+) <(.+)> \d+ [+-]\d+$/m.exec(stdout) ?? [];
  return name && email ? { name, email } : undefined;
}

export async function requireIdentity(root: string, role: "author" | "committer"): Promise<Identity> {
  const identity = await readIdentity(root, role);
  if (!identity) throw refusal("no-identity", {});
  return identity;
}

/** The variables that make git's new commits this identity's. A cherry-pick keeps its own author regardless. */
export function actingAs({ name, email }: Identity): Environment {
  return { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_COMMITTER_NAME: name, GIT_COMMITTER_EMAIL: email };
}

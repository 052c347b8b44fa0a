import * as z from "zod";
import type { Author, Writing } from "../../../domain/forge/records.ts";
import { type ForgeApi, ifUnavailable, Text } from "../api.ts";
import { askingOnce, withoutMarker } from "../comments.ts";

/** Gitea's own accounts have ids below zero. */
const DELETED = -1;
const ACTIONS = -2;
const MAY_PUSH = ["write", "admin", "owner"];

const User = z.object({ id: z.number(), login: z.string() });

export const Written = z.object({
  body: Text,
  user: User.nullish(),
  /** Someone on the forge that it was migrated from. `user` is then whoever migrated it. */
  original_author: Text,
});

export type ReadWriting = (raw: z.infer<typeof Written>) => Promise<Writing>;

/** Gitea does not say with a text what its author may do. */
export function writingReader(api: ForgeApi): ReadWriting {
  // A permission leaves out what a team may do, and only an administrator may ask for it. Anyone may ask who can be given
  // an issue, which leaves out only the server's administrators.
  const assignees = askingOnce((path: string) => api.get(path, z.array(User)));
  const mayPush = askingOnce(async (login: string) => {
    if ((await assignees("assignees")).some((user) => user.login === login)) return true;
    const path = `collaborators/${encodeURIComponent(login)}/permission`;
    const found = await api.get(path, z.object({ permission: z.string() })).catch(ifUnavailable);
    return MAY_PUSH.includes(found?.permission ?? "");
  });
  async function authorOf({ user, original_author }: z.infer<typeof Written>): Promise<Author> {
    if (!user || user.id === DELETED || original_author) return "outsider";
    if (user.id === ACTIONS) return "actions";
    return (await mayPush(user.login)) ? "maintainer" : "outsider";
  }
  return async (raw) => ({
    ...withoutMarker(raw.body),
    author: await authorOf(raw),
    login: raw.user?.id === DELETED ? undefined : raw.user?.login,
    isByBot: raw.user?.id === ACTIONS,
  });
}

import * as z from "zod";
import type { Author, Writing } from "../../../domain/forge/records.ts";
import { type ForgeApi, ifNotOnForge } from "../api.ts";
import { askingOnce, withoutMarker } from "../comments.ts";

/** The lowest role that may push. */
const DEVELOPER = 30;
/** The accounts behind a project's or a group's access token, and service accounts. */
const BOT = /^(?:(?:project|group)_\d+_bot|service_account_)/;

export const Written = z.object({
  author: z.object({ id: z.number(), username: z.string() }).nullish(),
  /** Its `author` may then be whoever imported it. */
  imported: z.boolean().nullish(),
});
const Member = z.object({ access_level: z.number(), membership_state: z.string().nullish() });

export type ReadWriting = (raw: z.infer<typeof Written>, body: string) => Promise<Writing>;

/** GitLab does not say with a text what its author may do. */
export function writingReader(api: ForgeApi): ReadWriting {
  const mayPush = askingOnce(async (id: number) => {
    // `all` counts those who are members through a group.
    const member = await api.get(`members/all/${id}`, Member).catch(ifNotOnForge);
    return member !== undefined && member.access_level >= DEVELOPER && member.membership_state !== "awaiting";
  });
  async function authorOf({ author, imported }: z.infer<typeof Written>): Promise<Author> {
    if (!author || imported || !(await mayPush(author.id))) return "outsider";
    return BOT.test(author.username) ? "actions" : "maintainer";
  }
  return async (raw, body) => ({
    ...withoutMarker(body),
    author: await authorOf(raw),
    login: raw.author?.username,
    isByBot: BOT.test(raw.author?.username ?? ""),
  });
}

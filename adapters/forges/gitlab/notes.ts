import { isDeepStrictEqual } from "node:util";
import { LRUCache } from "lru-cache";
import * as z from "zod";
import type { Comment } from "../../../domain/forge/records.ts";
import { withoutQuickActions } from "../../../domain/post/defuse.ts";
import { refusal } from "../../../domain/refusal.ts";
import { utcSeconds } from "../../../domain/text.ts";
import { type ForgeApi, Text } from "../api.ts";
import { mapInTurn, postOnce, readPolled } from "../comments.ts";
import type { CommentCalls, Posted } from "../forge.ts";
import { type ReadWriting, Written } from "./authors.ts";
import { PAGE_SIZE } from "./glab.ts";

export const Note = Written.extend({
  id: z.number(),
  body: Text,
  updated_at: z.iso.datetime({ offset: true }).transform((time) => utcSeconds(new Date(time))),
  system: z.boolean(),
  internal: z.boolean().nullish(),
  confidential: z.boolean().nullish(),
  /** Only on a line of a merge request's diff. */
  position: z
    .object({
      head_sha: Text,
      new_path: Text,
      old_path: Text,
      new_line: z.number().nullish(),
      old_line: z.number().nullish(),
    })
    .nullish(),
});
export type Note = z.infer<typeof Note>;
export const Discussion = z.object({ id: z.string().regex(/^\w+$/), notes: z.array(Note) });

/** Not GitLab's own record of an event, and not a note that only members can read, which must reach no agent. */
export function isShared({ system, internal, confidential }: Note): boolean {
  return !system && !internal && !confidential;
}

/** A note has no address of its own. `page` is its issue's or its merge request's. */
export async function commentOf(note: Note, page: string, readWriting: ReadWriting): Promise<Comment> {
  return {
    ...(await readWriting(note, note.body)),
    id: note.id,
    url: `${page}#note_${note.id}`,
    updatedAt: note.updated_at,
  };
}

/** Threads that fill a page or more, with the page of their latest changes. */
const longThreads = new LRUCache<string, { latest: Note[]; notes: Note[] }>({ max: 50 });

/** `site` is the project's front page. */
export function commentCalls(api: ForgeApi, site: string, readWriting: ReadWriting): CommentCalls {
  const list = (thread: string): Promise<Note[]> => api.list(`${thread}/notes?order_by=created_at&sort=asc`, Note);
  const reader = (issue: number) => (note: Note) => commentOf(note, `${site}/-/issues/${issue}`, readWriting);

  async function poll(issue: number, key: string): Promise<Note[]> {
    const path = `issues/${issue}/notes?order_by=updated_at&sort=desc&per_page=${PAGE_SIZE}`;
    const latest = await api.get(path, z.array(Note));
    if (latest.length < PAGE_SIZE) return latest.toSorted((one, other) => one.id - other.id);
    const known = longThreads.get(key);
    const notes = known && isDeepStrictEqual(known.latest, latest) ? known.notes : await list(`issues/${issue}`);
    longThreads.set(key, { latest, notes });
    return notes;
  }

  async function postNote(kind: string, number: number, body: string, replyTo?: number): Promise<Posted> {
    const at = `${kind}/${number}`;
    const path = replyTo ? `${at}/discussions/${await discussionOf(at, replyTo)}/notes` : `${at}/notes`;
    const thread = {
      list: () => list(at),
      add: (marked: string) => api.send("POST", path, { body: withoutQuickActions(marked) }, Note),
      isTrusted: async (note: Note) =>
        (await readWriting(note, "")).author !== "outsider" ||
        note.author?.id === (await api.get("/user", z.object({ id: z.number() }))).id,
    };
    return { url: `${site}/-/${at}#note_${(await postOnce(thread, body, replyTo)).id}`, number };
  }

  async function discussionOf(thread: string, note: number): Promise<string> {
    const discussions = await api.list(`${thread}/discussions`, Discussion);
    const found = discussions.find(({ notes }) => notes.some(({ id }) => id === note));
    if (!found) throw refusal("bad-target", { text: note, what: "a comment on that merge request" });
    return found.id;
  }

  return {
    listComments: async (issue) => mapInTurn((await list(`issues/${issue}`)).filter(isShared), reader(issue)),
    async pollComments(issue, isWanted) {
      const key = `${api.loginKey()} ${api.repo} ${issue}`;
      const wanted = (await poll(issue, key)).filter((note) => isShared(note) && isWanted(note.body));
      return readPolled(key, wanted, reader(issue));
    },
    postComment: (issue, body) => postNote("issues", issue, body),
    postPullComment: (pull, body, replyTo) => postNote("merge_requests", pull, body, replyTo),
  };
}

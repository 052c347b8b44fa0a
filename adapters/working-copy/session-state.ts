import * as z from "zod";
import { CommitId, ItemId } from "../../domain/ids.ts";
import { AttemptId } from "../../domain/report.ts";
import { localPath, writableLocalPath } from "../git/checkout.ts";
import { isAncestor, resolveCommit } from "../git/history.ts";
import { readStored, writeStored } from "../system/files.ts";

/** What `begin` keeps for `hand-back`. */
export const SessionState = z.object({
  item: ItemId,
  connector: z.string(),
  branch: z.string(),
  /** A new branch that the host had checked out. Some let a session push only there. */
  hostBranch: z.string().optional(),
  attempt: AttemptId.optional(),
  /** The host's id for the session. A clone that is used again still holds the last one's state. */
  hostSession: z.string().optional(),
  reservation: CommitId.optional(),
  /** The commit that the session started on. Its configuration holds, whatever the work does to the file. */
  settingsAt: CommitId,
  /** Origin's default branch when the session began. Nothing below it is the session's work. */
  base: CommitId.optional(),
  /** `begin` last refused for a fault of this machine. */
  isUnfit: z.boolean().optional(),
  /** The work's tip when this session last got a report out. Commits after it have not been handed back. */
  reportedAt: CommitId.optional(),
});
export type SessionState = z.infer<typeof SessionState>;

const SESSION_FILE = ["cloud", "session.json"];

export async function readSessionState(root: string): Promise<SessionState | undefined> {
  return readStored(localPath(root, ...SESSION_FILE), SessionState);
}

export async function writeSessionState(root: string, state: SessionState): Promise<void> {
  await writeStored(await writableLocalPath(root, ...SESSION_FILE), state);
}

/** An agent that has handed back may look at an older commit. One that has made a new one has more to send. */
export async function isAllReported(root: string, { reportedAt, branch }: SessionState): Promise<boolean> {
  if (!reportedAt) return false;
  const tips = await Promise.all(["HEAD", `refs/heads/${branch}`].map((name) => resolveCommit(root, name)));
  return (await Promise.all(tips.map((tip) => !tip || isAncestor(root, tip, reportedAt)))).every(Boolean);
}

import * as z from "zod";
import { StoredReason } from "../hand-off/progress.ts";
import { ItemId, RequestId } from "../ids.ts";

/** What a drain's workflow says of itself, in its memo and its `status` query. A stored format. */
export const DrainProgress = z.object({
  request: RequestId,
  state: z.enum(["running", "paused", "finished", "stopped"]),
  /** Why it is paused. */
  reason: StoredReason.nullable(),
  /** How many times it has asked for an issue. */
  turns: z.int(),
  resumes: z.int(),
  failuresInARow: z.int(),
  /** Nothing more will be taken: the backlog, `--max` or `--for` is used up. */
  isExhausted: z.boolean(),
  running: z.array(ItemId),
});
export type DrainProgress = z.infer<typeof DrainProgress>;

/** An issue whose paths overlap live work. The drain comes back to it when none does. */
export const Waiting = z.object({
  is: z.literal("waiting"),
  item: ItemId,
  why: z.string(),
  footprint: z.array(z.string()),
  behind: ItemId,
  /** After this, a drain that has nothing else to do ends without it. */
  until: z.string(),
});
export type Waiting = z.infer<typeof Waiting>;

/** What the drain did with one eligible issue. Kept in the home, since a backlog can be larger than a payload may be. */
export const Taking = z.discriminatedUnion("is", [
  z.object({ is: z.literal("sent"), item: ItemId, request: RequestId }),
  z.object({ is: z.enum(["passed-over", "handed-back", "judge-failed", "failed"]), item: ItemId, why: z.string() }),
  Waiting,
]);
export type Taking = z.infer<typeof Taking>;

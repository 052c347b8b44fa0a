import * as z from "zod";
import { RequestId } from "../ids.ts";
import { StoredReason } from "./progress.ts";

/** The last failure of something that the worker is still trying. */
export const Trouble = z.object({
  request: RequestId,
  workflowId: z.string(),
  /** The step that failed, or else what the watcher could not look at. */
  source: z.string(),
  isStep: z.boolean(),
  /** With its detail. */
  reason: StoredReason,
});
export type Trouble = z.infer<typeof Trouble>;

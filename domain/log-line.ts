import * as z from "zod";

export const LOG_FOLDER = "logs";
export const LOG_FILE = "worker.jsonl";
/** Besides the one being written. They end in .1, .2 and so on, newest first. */
export const KEPT_LOG_FILES = 3;

/** One line of the worker's log. */
export const LogLine = z.object({
  time: z.string(),
  level: z.string(),
  message: z.string(),
  workflowId: z.string().optional(),
  activityType: z.string().optional(),
  attempt: z.number().optional(),
  durationMs: z.number().optional(),
  state: z.string().optional(),
  code: z.string().optional(),
  error: z.string().optional(),
});
export type LogLine = z.infer<typeof LogLine>;

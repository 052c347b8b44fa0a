import * as z from "zod";
import { BotChoices } from "./review/settings.ts";

const InsideTheRepository = z
  .string()
  .refine(
    (path) => !path.startsWith("/") && !path.split("/").some((segment) => ["", "..", ".git"].includes(segment)),
    "expected a file's path relative to the repository's root",
  );

/** One person's choices for one checkout. Never committed. */
export const PersonalSettings = z.strictObject({
  gates: z
    .strictObject({
      variables: z.array(z.string()).default([]).describe("Environment variables that gates may see."),
      files: z
        .array(InsideTheRepository)
        .default([])
        .describe("Untracked files, such as .env, copied in for the gates."),
      readable: z
        .array(z.string().regex(/^~?\//, "expected an absolute path"))
        .default([])
        .describe("Paths that the sandbox shows, read-only."),
    })
    .prefault({}),
  review: z
    .strictObject({ bots: BotChoices.describe("Turns a review bot off, or sets its deadline, for you alone.") })
    .prefault({}),
  notify: z
    .string()
    .trim()
    .min(1, "expected a command line")
    .optional()
    .describe(
      "A shell command line, run when a hand-off ends or needs you. It reads the row as JSON on standard input, and has 30 seconds. When a drain ends or pauses, it reads its summary (docs/drain.md). The hand-off closes after it, so it cannot itself run `send`, `retry`, `collect` or `ship` for that item.",
    ),
  connectors: z.record(z.string(), z.looseObject({})).default({}).describe("Each connector's personal keys, by name."),
});
export type PersonalSettings = z.infer<typeof PersonalSettings>;

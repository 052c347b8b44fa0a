import * as z from "zod";
import { DurationMs } from "../duration.ts";

const BotChoice = z
  .union(
    [z.boolean(), z.strictObject({ deadline: DurationMs.optional().describe("In place of `deadlines.review`.") })],
    {
      error: 'expected false, or a deadline such as { "deadline": "15m" }',
    },
  )
  .optional();

export const BotChoices = z
  .strictObject({
    greptile: BotChoice.describe("`false` turns Greptile off. It is on wherever it is detected."),
    coderabbit: BotChoice.describe("`false` turns CodeRabbit off. It is on wherever it is detected."),
  })
  .prefault({});
export type BotChoices = z.infer<typeof BotChoices>;
export type BotName = keyof BotChoices;

export const Reviewer = z.strictObject({
  name: z
    .string()
    .regex(/^[a-z0-9][a-z0-9-]{0,59}$/, "expected lower-case letters, digits and dashes")
    .describe("Names the reviewer in messages."),
  run: z
    .union([z.string().trim().min(1), z.array(z.string()).refine(([program]) => program, "expected a program")], {
      error: "expected a command line, or a list of words",
    })
    .describe("A list of words, or a shell command line. It reads instructions and a diff, and prints its review."),
  timeout: DurationMs.prefault("10m").describe("How long it may run."),
});
export type Reviewer = z.infer<typeof Reviewer>;

export const ReviewSettings = z
  .strictObject({
    bots: BotChoices.describe("The review bots that `ship` waits for."),
    reviewers: z
      .array(Reviewer)
      .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, "two reviewers have the same name")
      .default([])
      .describe("Commands that review the diff on your computer during `ship`."),
  })
  .prefault({});

/** How long to wait for a bot; undefined when the project or the person has turned it off. */
export function botDeadlineMs(
  project: BotChoices[BotName],
  personal: BotChoices[BotName],
  defaultMs: number,
): number | undefined {
  if (project === false || personal === false) return undefined;
  const [deadline] = [personal, project].flatMap((choice) => (typeof choice === "object" && choice.deadline) || []);
  return deadline ?? defaultMs;
}

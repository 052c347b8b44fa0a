import { open } from "node:fs/promises";
import * as z from "zod";
import { limitIn } from "../../../../domain/host-limit.ts";
import type { TurnEnd } from "../../agent-program.ts";
import { jsonIn } from "../../json.ts";

const Text = z.string().catch("");
const List = z.array(z.unknown()).catch([]);
const Event = z.object({
  hook_event_name: Text,
  transcript_path: Text,
  background_tasks: List,
  session_crons: List,
  error: Text,
  error_details: Text,
  last_assistant_message: Text,
});
const Message = z.object({
  type: z.enum(["user", "assistant"]),
  isApiErrorMessage: z.boolean().catch(false),
  error: Text,
  message: z.object({
    content: z.union([
      z.string(),
      z.array(z.object({ text: Text })).transform((parts) => parts.map(({ text }) => text).join("\n")),
    ]),
  }),
});
type Message = z.infer<typeof Message>;

const LIMITS = ["rate_limit", "billing_error"];

function eventIn(payload: string): z.infer<typeof Event> {
  return Event.safeParse(jsonIn(payload)).data ?? Event.parse({});
}

export async function readTurnEnd(payload: string): Promise<TurnEnd> {
  const event = eventIn(payload);
  if (event.hook_event_name === "StopFailure")
    return failure(event.error, event.last_assistant_message || event.error_details);
  if (event.hook_event_name !== "SessionEnd")
    return { is: event.background_tasks.length + event.session_crons.length > 0 ? "waiting" : "stop" };
  let last: Message | undefined;
  for await (const message of messagesIn(event.transcript_path)) last = message;
  return last?.isApiErrorMessage ? failure(last.error, last.message.content) : { is: "exit" };
}

function failure(error: string, details: string): TurnEnd {
  const words = [error, details].filter(Boolean).join(": ");
  const named = limitIn(words, new Date());
  return { is: "failure", words, retryAt: LIMITS.includes(error) ? (named ?? null) : named };
}

export async function readPrompt(payload: string): Promise<string | undefined> {
  for await (const { type, message } of messagesIn(eventIn(payload).transcript_path))
    if (type === "user") return message.content;
  return undefined;
}

async function* messagesIn(transcript: string): AsyncGenerator<Message> {
  const file = await open(transcript).catch(() => undefined);
  try {
    for await (const line of file?.readLines() ?? []) {
      const message = Message.safeParse(jsonIn(line)).data;
      if (message) yield message;
    }
  } finally {
    await file?.close();
  }
}

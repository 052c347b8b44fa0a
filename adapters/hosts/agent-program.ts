import type { InitPart } from "../working-copy/project-files.ts";

export type ToolCall =
  | { readonly is: "command"; readonly line: string }
  | { readonly is: "other" }
  /** The payload is not in the form that this version knows. */
  | { readonly is: "unreadable" };

/** Why an agent's turn has ended. */
export type TurnEnd =
  | { readonly is: "stop" }
  /** Something in the background will wake it. */
  | { readonly is: "waiting" }
  /** The program is ending, after a turn that was judged already. */
  | { readonly is: "exit" }
  /** The model's service failed. `retryAt` is set for a rate limit or a spent plan. */
  | { readonly is: "failure"; readonly words: string; readonly retryAt?: string | null };

/** An agent program that calls abcd's hooks, whichever connector started it. Each answer is text for stdout. */
export interface AgentProgram {
  /** The file in which a repository tells it how to work there. */
  readonly guide: string;
  /** The part of its settings in the repository that makes it call them. */
  readonly settings: InitPart;
  /** What keeps the repository's settings from calling them, if anything does. */
  whyUnhooked(root: string): Promise<string | undefined>;
  /** The checkout that a hook was called for, wherever the agent's shell has gone since. */
  projectFolder(): string | undefined;
  readToolCall(payload: string): ToolCall;
  readTurnEnd(payload: string): Promise<TurnEnd>;
  /** The first thing that the agent was told, where the payload leads to it. */
  readPrompt(payload: string): Promise<string | undefined>;
  /** The host's own id for this session, where it has one. */
  hostSession(): string | undefined;
  denyToolCall(why: string): string;
  denyStop(why: string): string;
  warn(text: string): string;
  /** A file of shell lines that runs before each of the agent's later commands, where the caller may add to one. */
  shellStartFile(): string | undefined;
}

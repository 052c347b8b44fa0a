import type { Identity } from "./commit.ts";
import type { Config } from "./config.ts";
import { BUNDLE_PATH } from "./paths.ts";

export const HOW_TO_LEAVE_ROOT = `Your shell is root, and no check runs as root. Run every later command, git and the gates included, as \`node ${BUNDLE_PATH} as-user -- <command>\`, or \`… as-user -- sh -c '<command line>'\`.`;

export function describeMissingTool({ name, gates, setup }: Config["tools"][number]): string {
  const need = gates.length === 0 ? "No gate needs it." : `Gates that need it: ${gates.join(", ")}.`;
  return `${name} is missing. ${need} ${setup ? `Its set-up step: ${setup}` : "It has no set-up step."}`;
}

/** Reads `Name <address>`, with or without the quotes that a settings page keeps. */
export function parseAuthor(text: string): Identity | undefined {
  const [, name, email] = /^["']?([^<>\n]*?)["']?\s*<\s*([^<>\s@]+@[^<>\s]+)\s*>["']?$/.exec(text.trim()) ?? [];
  return name && email ? { name, email } : undefined;
}

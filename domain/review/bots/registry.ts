import type { Bot } from "../bot.ts";
import { coderabbit } from "./coderabbit.ts";
import { greptile } from "./greptile.ts";

export const BOTS: readonly Bot[] = [greptile, coderabbit];

export function botNamed(name: string): Bot {
  const bot = BOTS.find((known) => known.name === name);
  if (!bot) throw new Error(`No review bot is named ${name}.`);
  return bot;
}

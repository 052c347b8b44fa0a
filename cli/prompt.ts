import { createInterface } from "node:readline/promises";
import { refusal } from "../domain/refusal.ts";

/** A line from the person. Undefined where there is no terminal: the caller then names the flag. */
export async function ask(question: string): Promise<string | undefined> {
  if (!process.stdin.isTTY || !process.stderr.isTTY) return undefined;
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    return (await terminal.question(`${question} `)).trim();
  } catch {
    // Ctrl-C or Ctrl-D.
    throw refusal("interrupted", {});
  } finally {
    terminal.close();
  }
}

/** A yes or a no from the person. Undefined where there is no terminal. */
export async function confirm(question: string): Promise<boolean | undefined> {
  const answer = await ask(`${question} [y/N]`);
  return answer === undefined ? undefined : /^y(es)?$/i.test(answer);
}

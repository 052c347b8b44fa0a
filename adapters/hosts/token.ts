import * as z from "zod";
import { refusal } from "../../domain/refusal.ts";
import { askProgram } from "../system/processes.ts";
import { environment } from "../system/scope.ts";

export const TokenSource = z.union(
  [
    z.strictObject({
      variable: z
        .string()
        .regex(/^[A-Za-z_]\w*$/, "expected a variable's name, with no $, and never the token itself")
        .describe("The environment variable that holds the token."),
    }),
    z.strictObject({
      command: z.array(z.string().min(1)).min(1).describe("The command that prints the token, as a list of words."),
    }),
  ],
  'expected { "variable": "NAME" } or { "command": ["program", "argument"] }, and never the token itself',
);
export type TokenSource = z.infer<typeof TokenSource>;

const COMMAND_TIMEOUT_MS = 60_000;
// An HTTP client that rejects a header quotes it in its error.
const FITS_A_HEADER = /^[!-~]+$/;

/** Reads the token afresh. No refusal quotes the command or its output, since either may hold the token. */
export async function readToken(connector: string, source: TokenSource, root: string): Promise<string> {
  const [subject, remedy] =
    "variable" in source
      ? [`the variable ${source.variable}`, `Export the token as ${source.variable}`]
      : ["the token command's output", "Make the token command in your settings print the token alone"];
  const token = (
    "variable" in source ? environment()[source.variable] : await run(connector, source.command, root)
  )?.trim();
  if (token && FITS_A_HEADER.test(token)) return token;
  const problem = `${subject} ${token ? "is not one word of ASCII" : "is empty"}`;
  throw refusal("host-token-missing", { connector, problem, remedy });
}

async function run(connector: string, [program = "", ...args]: readonly string[], cwd: string): Promise<string> {
  const { failed, timedOut, exitCode, stdout } = await askProgram(program, args, { cwd, timeout: COMMAND_TIMEOUT_MS });
  if (!failed) return stdout;
  const ending = exitCode === undefined ? "could not be run" : `exited with ${exitCode}`;
  throw refusal("host-token-missing", {
    connector,
    problem: `the token command ${timedOut ? "took too long" : ending}`,
    remedy: "Run the token command in your settings by hand, and mend it",
  });
}

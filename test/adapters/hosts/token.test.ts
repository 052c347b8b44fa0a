import { expect, test } from "vitest";
import { readToken } from "../../../adapters/hosts/token.ts";
import { inScope } from "../../../adapters/system/scope.ts";
import { TOKEN } from "../../support/hosts.ts";

const environment = { PATH: "/usr/bin:/bin", KEY: `${TOKEN}\r\n`, TWO: `${TOKEN}\nlogin: me`, BLANK: " " };
const read = (source) => inScope({ environment }, () => readToken("claude", source, "/"));

test.each([{ variable: "KEY" }, { command: ["printenv", "KEY"] }])(
  "reads %j in the sender's environment",
  async (source) => {
    expect(await read(source)).toBe(TOKEN);
  },
);

test.each([
  ["the variable UNSET is empty", { variable: "UNSET" }],
  ["the variable BLANK is empty", { variable: "BLANK" }],
  ["is not one word", { variable: "TWO" }],
  ["output is empty", { command: ["true"] }],
  ["exited with 3", { command: ["sh", "-c", `echo ${TOKEN}; echo ${TOKEN} >&2; exit 3`] }],
  ["could not be run", { command: [TOKEN] }],
])("says that %s, without the token", async (problem, source) => {
  const error = await read(source).catch((thrown) => thrown);
  expect(error.reason).toMatchObject({ code: "host-token-missing", message: expect.stringContaining(problem) });
  expect(JSON.stringify(error)).not.toContain(TOKEN);
});

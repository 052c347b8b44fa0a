import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { PRESETS } from "../../adapters/hosts/github-actions/workflow.ts";
import { AGENT_COMMANDS } from "../../adapters/hosts/local/agents.ts";
import { npmTool } from "./npm-tool.ts";
import { writeFiles } from "./scratch.ts";

/** The real Codex, in the version that the Actions preset pins. */
export async function installCodex() {
  const { npmPackage } = PRESETS.codex;
  return join(await npmTool(`codex-${npmPackage.split("@").at(-1)}`, npmPackage), ".bin", "codex");
}

export function codexConnector(program) {
  return { here: { kind: "local", agent: [program, ...AGENT_COMMANDS.codex.slice(1)] } };
}

/** For `abcd send`: a dummy key, and the stand-in as both the model and the proxy for anything else. */
export function codexVariables(machine, model) {
  const settings = `model = "stand-in"
model_provider = "scripted"
check_for_update_on_startup = false
allow_login_shell = false
analytics.enabled = false
features.plugins = false
[model_providers.scripted]
name = "scripted"
base_url = "${model.url}/v1"
env_key = "CODEX_API_KEY"
`;
  writeFiles(machine.env.HOME, { ".codex/config.toml": settings });
  return {
    CODEX_API_KEY: "dummy",
    CODEX_HOME: join(machine.env.HOME, ".codex"),
    HTTPS_PROXY: model.url,
    NO_PROXY: "127.0.0.1",
  };
}

/** A stand-in for the model behind the Responses API. Its turns are `scriptedModel`'s, and each uses 100 tokens in and 10 out. */
export async function scriptedResponses(turns) {
  const left = [...turns];
  const server = createServer(async (request, response) => {
    if (request.method !== "POST" || request.url !== "/v1/responses") return response.writeHead(404).end();
    const { input } = await json(request);
    const received = input.flatMap(({ content = [] }) => content.map(({ text }) => text)).join("\n");
    // A command that takes long comes back unfinished, and the model must ask for the rest.
    const running = /Process running with session ID (\d+)/.exec(input.at(-1).output ?? "")?.[1];
    const turn = running ? {} : (left.shift() ?? { say: "I have nothing more to do." });
    const { run, say } = typeof turn === "function" ? turn(received) : turn;
    const [name, words] = running
      ? ["write_stdin", { session_id: Number(running), chars: "" }]
      : ["exec_command", { cmd: run }];
    const item = say
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text: say }] }
      : {
          type: "function_call",
          call_id: `call_${input.length}`,
          name,
          arguments: JSON.stringify({ ...words, yield_time_ms: 30_000 }),
        };
    const usage = running
      ? { input_tokens: 0, output_tokens: 0, total_tokens: 0 }
      : { input_tokens: 100, input_tokens_details: { cached_tokens: 40 }, output_tokens: 10, total_tokens: 110 };
    const events = [
      { type: "response.created", response: { id: "r" } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id: "r", usage } },
    ];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}` };
}

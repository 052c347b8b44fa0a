import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/**
 * A stand-in for the model behind the Messages API, on loopback, for the length of the running test.
 *
 *     const model = await scriptedModel([{ run: "git status" }, (received) => ({ say: received }), { say: "Done." }]);
 *     expect(model.received[0]).toContain("what the start hook printed");
 *     expect(model.after("git status")).toContain("On branch");
 *
 * A turn is `{ run }` for a shell command, `{ tool, input }` for another tool, `{ say }` to try to stop, `{ status, error }` to fail, or a function
 * that makes one from all that the model has received. Past the last turn it only tries to stop.
 * With `fillsContext`, a turn claims so many tokens that the program compacts the conversation after it.
 */
export async function scriptedModel(turns) {
  /** For each turn, the text that was new to the model: the prompt, a tool's result, a hook's words. */
  const received = [];
  const played = [];
  let [isCompacted, forgotten] = [false, undefined];
  const server = createServer(async (request, response) => {
    if (request.method !== "POST" || !/^\/v1\/messages(\?|$)/.test(request.url)) return response.writeHead(404).end();
    const { model, messages, tools = [] } = await json(request);
    const stream = (...turn) =>
      response.writeHead(200, { "content-type": "text/event-stream" }).end(eventStream(model, ...turn));
    // With no tools, the program wants a title or a summary.
    if (tools.length === 0) return stream(0, { say: "A session." });
    if (played.at(-1)?.fillsContext && !isCompacted) {
      isCompacted = true;
      return stream("summary", { say: "<summary>Some work was begun.</summary>" });
    }
    const remembered = messages.filter(({ role }) => role === "assistant").length;
    if (isCompacted) forgotten ??= played.length - remembered;
    const index = remembered + (forgotten ?? 0);
    received[index] = textOf(messages.slice(messages.findLastIndex(({ role }) => role === "assistant") + 1));
    const turn = turns[index] ?? { say: "I have nothing more to do." };
    played[index] = typeof turn === "function" ? turn(received.join("\n")) : turn;
    const { status, error } = played[index];
    if (!status) return stream(index, played[index]);
    response
      .writeHead(status, { "content-type": "application/json", "x-should-retry": "false" })
      .end(JSON.stringify({ type: "error", error }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    received,
    /** What came back for the first command or saying that holds these words. */
    after(words) {
      const index = played.findIndex(({ run, say }) => (run ?? say)?.includes(words));
      if (index === -1) throw new Error(`The model never got to "${words}". It received:\n${received.join("\n---\n")}`);
      return received[index + 1];
    },
  };
}

/** The turn that runs a verb exactly as the brief spells it. */
export function fromBrief(verb) {
  return (received) => ({ run: new RegExp(`^ +(node \\S+ ${verb} .*)$`, "m").exec(received)?.[1] ?? "false" });
}

function textOf(content) {
  if (Array.isArray(content)) return content.map(textOf).join("\n");
  return typeof content === "string" ? content : textOf(content.text ?? content.content ?? "");
}

function eventStream(model, index, { say, run, fillsContext, tool = "Bash", input = { command: run } }) {
  const [block, delta, reason] =
    say === undefined
      ? [
          { type: "tool_use", id: `toolu_${index}`, name: tool, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(input) },
          "tool_use",
        ]
      : [{ type: "text", text: "" }, { type: "text_delta", text: say }, "end_turn"];
  const usage = { input_tokens: fillsContext ? 990_000 : 1, output_tokens: 1 };
  const message = { id: `msg_${index}`, type: "message", role: "assistant", model, content: [], usage };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: reason }, usage },
    { type: "message_stop" },
  ]
    .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    .join("");
}

import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { pipeline } from "node:stream";
import { ATTRIBUTES } from "../../workflows/contract.ts";
import { LOOPBACK } from "../server/embedded.ts";
import { EMBEDDED_NAMESPACE } from "../server/state.ts";

const ENTRY_PATH = "/abcd";
const COLUMNS = ["Workflow ID", ATTRIBUTES.state.name, ATTRIBUTES.deadline.name, "Status", "Type", "Start"];

/** Chooses the list's columns and makes room for them, unless the person has chosen, and goes to the fragment's page. */
const ENTRY_PAGE = `<!doctype html><title>abcd</title><script>
localStorage["namespace-workflow-table-columns"] ??= ${JSON.stringify(
  JSON.stringify({ [EMBEDDED_NAMESPACE]: COLUMNS.map((label) => ({ label })) }),
)};
localStorage.savedQueryNavOpen ??= "false";
location.replace("/namespaces/${EMBEDDED_NAMESPACE}/workflows" + location.hash.slice(1));
</script>`;

/** `page` is a path below the list of workflows, or empty for the list. */
export function entryUrl(frontPort: number, page: string): string {
  return `http://${LOOPBACK}:${frontPort}${ENTRY_PATH}${page && `#${page}`}`;
}

/**
 * Temporal's Web UI keeps its columns in the browser's storage, which only a page of the same origin can set.
 * So the worker serves one such page, and passes every other request on to the UI.
 */
export class UiFront {
  #uiPort = 0;
  #port: Promise<number> | undefined;

  /** Gives the port to open. */
  serve(uiPort: number): Promise<number> {
    this.#uiPort = uiPort;
    this.#port ??= this.#listen();
    return this.#port;
  }

  async #listen(): Promise<number> {
    const server = createServer((asked, answer) => this.#answer(asked, answer));
    await once(server.listen(0, LOOPBACK).unref(), "listening");
    return (server.address() as AddressInfo).port;
  }

  #answer(asked: IncomingMessage, answer: ServerResponse): void {
    const { method, url: path, headers } = asked;
    // Any other name belongs to a site that has pointed it at this machine.
    if (!/^(127\.0\.0\.1|localhost):\d+$/.test(headers.host ?? "")) answer.writeHead(403).end();
    else if (path === ENTRY_PATH) answer.writeHead(200, { "content-type": "text/html" }).end(ENTRY_PAGE);
    else {
      const passed = request({ host: LOOPBACK, port: this.#uiPort, method, path, headers, agent: false }, (reply) =>
        pipeline(reply, answer.writeHead(reply.statusCode ?? 502, reply.headers), () => {}),
      );
      passed.on("error", () =>
        answer.headersSent ? answer.destroy() : answer.writeHead(502).end("The Web UI is off. Run `abcd ui` again."),
      );
      answer.on("close", () => passed.destroy());
      asked.pipe(passed);
    }
  }
}

import { LRUCache } from "lru-cache";
import { homePath } from "../activities/home/home.ts";
import { maskText } from "../activities/scan/text.ts";
import type { Trouble } from "../domain/hand-off/trouble.ts";
import type { RequestId } from "../domain/ids.ts";

const MAX_KEPT = 20_000;

/** Kept in memory, and told over the worker's socket, because a full disk is one of the things to tell of. */
export class Troubles {
  readonly #byRequest = new LRUCache<RequestId, Map<string, Trouble>>({ max: MAX_KEPT });

  set(trouble: Trouble): void {
    const own = this.#byRequest.get(trouble.request) ?? new Map<string, Trouble>();
    this.#byRequest.set(trouble.request, own.set(trouble.source, trouble));
  }

  clear(request: RequestId, source: string): void {
    const own = this.#byRequest.get(request);
    own?.delete(source);
    if (own?.size === 0) this.#byRequest.delete(request);
  }

  of(requests: readonly RequestId[] | "all"): Trouble[] {
    const wanted = requests === "all" ? [...this.#byRequest.keys()] : requests;
    return wanted.flatMap((request) => [...(this.#byRequest.peek(request)?.values() ?? [])]);
  }
}

/** Another program's words, fit to keep and to show. Paths in abcd's home are left whole, for the person to open. */
export async function withoutSecrets(detail: string): Promise<string> {
  return (await Promise.all(detail.split(homePath()).map((part) => maskText(part)))).join(homePath());
}

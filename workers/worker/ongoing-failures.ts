import { LRUCache } from "lru-cache";
import { homePath } from "../../adapters/home/home.ts";
import { maskText } from "../../adapters/scan/text.ts";
import type { OngoingFailure } from "../../domain/hand-off/progress.ts";
import type { RequestId } from "../../domain/ids.ts";

const MAX_KEPT = 20_000;

/** Kept in memory, and told over the worker's socket, because a full disk is one of the things to tell of. */
export class OngoingFailures {
  readonly #byRequest = new LRUCache<RequestId, Map<string, OngoingFailure>>({ max: MAX_KEPT });

  set(failing: OngoingFailure): void {
    const own = this.#byRequest.get(failing.request) ?? new Map<string, OngoingFailure>();
    this.#byRequest.set(failing.request, own.set(failing.source, failing));
  }

  clear(request: RequestId, source: string): void {
    const own = this.#byRequest.get(request);
    own?.delete(source);
    if (own?.size === 0) this.#byRequest.delete(request);
  }

  of(requests: readonly RequestId[] | "all"): OngoingFailure[] {
    const wanted = requests === "all" ? [...this.#byRequest.keys()] : requests;
    return wanted.flatMap((request) => [...(this.#byRequest.peek(request)?.values() ?? [])]);
  }
}

/** Another program's words, fit to keep and to show. Paths in abcd's home are left whole, for the person to open. */
export async function withoutSecrets(detail: string): Promise<string> {
  return (await Promise.all(detail.split(homePath()).map((part) => maskText(part)))).join(homePath());
}

import { existsSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";
import { type Client, WorkflowNotFoundError } from "@temporalio/client";
import type { Logger } from "@temporalio/common";
import {
  hasSessionEnded,
  openWatch,
  reportedByComment,
  reportedOnBranch,
  type Watch,
} from "../activities/hand-off/watch.ts";
import { readRequest } from "../activities/home/requests.ts";
import { inScope } from "../activities/system/scope.ts";
import type { SendRequest } from "../domain/hand-off/request.ts";
import type { RequestId } from "../domain/ids.ts";
import { asRefusal } from "../domain/refusal.ts";
import { HAND_BACK_SIGNAL, handOffId } from "../workflows/contract.ts";
import type { Environments } from "./environments.ts";
import { openRuns } from "./hand-offs.ts";

interface Repository {
  readonly watches: Map<RequestId, Watch>;
  /** When each hand-off was last hinted at. */
  readonly hintedAt: Map<RequestId, number>;
  /** Cuts the pause between rounds short. */
  wake: AbortController;
}

const STATUS_EVERY_MS = 60_000;
const STATUS_CALLS_A_ROUND = 10;
/** A hint that did not end the wait is repeated, but rarely: each one costs history. */
const HINT_AGAIN_MS = 10 * 60_000;

/** Polls each repository on behalf of all its waiting hand-offs, and signals those whose report has come. It costs no history. */
export class Watcher {
  readonly #repositories = new Map<string, Repository>();
  readonly #statusAskedAt = new WeakMap<Watch, number>();

  constructor(
    private readonly client: Client,
    private readonly home: string,
    private readonly environments: Environments,
    private readonly log: Logger,
    private readonly stopping: AbortSignal,
  ) {}

  /** Watches the hand-offs that visibility lists as waiting. */
  async rebuild(): Promise<void> {
    for (const { request: id, state } of await openRuns(this.client, this.home)) {
      const request = await readRequest(id).catch(() => undefined);
      // One that has not launched yet is added by its launch.
      if (request?.kind === "send" && ["launching", "working", "unconfirmed"].includes(state))
        await this.add(request).catch(() => {});
    }
  }

  async add(request: SendRequest): Promise<void> {
    const others = [...(this.#repositories.get(request.originKey)?.watches.values() ?? [])];
    if (others.some((other) => other.request.id === request.id)) return;
    const watch = await inScope({ environment: this.environments.of(request) }, () => openWatch(request, others));
    const known = this.#repositories.get(request.originKey);
    const repository = known ?? { watches: new Map(), hintedAt: new Map(), wake: new AbortController() };
    const isQuicker = watch.planned.plan.pollMs < pollOf(repository);
    repository.watches.set(request.id, watch);
    this.#repositories.set(request.originKey, repository);
    if (!known) void this.#watch(request.originKey, repository);
    else if (isQuicker) repository.wake.abort();
  }

  drop({ id, originKey }: Pick<SendRequest, "id" | "originKey">): void {
    this.#repositories.get(originKey)?.watches.delete(id);
    this.#repositories.get(originKey)?.hintedAt.delete(id);
  }

  async #watch(originKey: string, repository: Repository): Promise<void> {
    while (repository.watches.size > 0 && !this.stopping.aborted) {
      await this.#round(repository);
      repository.wake = new AbortController();
      if (repository.watches.size > 0)
        await delay(pollOf(repository), undefined, { signal: repository.wake.signal, ref: false }).catch(() => {});
    }
    this.#repositories.delete(originKey);
  }

  async #round(repository: Repository): Promise<void> {
    const watches = [...repository.watches.values()].filter(
      ({ request }) => Date.now() - (repository.hintedAt.get(request.id) ?? 0) > HINT_AGAIN_MS,
    );
    // A hand-off whose checkout is gone is told to look, which ends it with that reason.
    const gone = watches.filter(({ request }) => !existsSync(request.checkout));
    const present = watches.filter((watch) => !gone.includes(watch));
    const newest = present.at(-1);
    await this.#hint(repository, async () => gone);
    if (!newest) return;
    const { checkout } = newest.planned.context;
    const scope = { environment: this.environments.of(newest.request), signal: this.stopping };
    await Promise.all([
      this.#hint(repository, () => inScope(scope, () => reportedOnBranch(checkout, present))),
      this.#hint(repository, () => inScope(scope, () => reportedByComment(checkout, present))),
      this.#hint(repository, () => this.#ended(present)),
    ]);
  }

  async #ended(watches: readonly Watch[]): Promise<Watch[]> {
    const askedAt = (watch: Watch): number => this.#statusAskedAt.get(watch) ?? Date.parse(watch.attempt.startedAt);
    const free = watches.filter(({ planned }) => planned.driver.hasFreeStatus);
    const due = watches
      .filter(
        (watch) =>
          watch.planned.driver.status &&
          !watch.planned.driver.hasFreeStatus &&
          Date.now() - askedAt(watch) > STATUS_EVERY_MS,
      )
      .toSorted((a, b) => askedAt(a) - askedAt(b))
      .slice(0, STATUS_CALLS_A_ROUND);
    const ended: Watch[] = [];
    for (const watch of [...free, ...due]) {
      this.#statusAskedAt.set(watch, Date.now());
      if (await inScope({ environment: this.environments.of(watch.request) }, () => hasSessionEnded(watch)))
        ended.push(watch);
    }
    return ended;
  }

  async #hint({ hintedAt }: Repository, find: () => Promise<readonly Watch[]>): Promise<void> {
    try {
      for (const { request } of await find()) {
        const handle = this.client.workflow.getHandle(
          handOffId({ home: this.home, origin: request.originKey }, request.item),
        );
        try {
          await handle.signal(HAND_BACK_SIGNAL);
          hintedAt.set(request.id, Date.now());
        } catch (error) {
          if (!(error instanceof WorkflowNotFoundError)) throw error;
          this.drop(request);
        }
      }
    } catch (error) {
      if (!this.stopping.aborted)
        this.log.warn("The watcher could not finish a round", { code: asRefusal(error).reason.code });
    }
  }
}

function pollOf({ watches }: Repository): number {
  return [...watches.values()].reduce(
    (least, { planned }) => Math.min(least, planned.plan.pollMs),
    Number.POSITIVE_INFINITY,
  );
}

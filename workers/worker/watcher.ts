import { setTimeout as delay } from "node:timers/promises";
import { type Client, WorkflowNotFoundError } from "@temporalio/client";
import type { Logger } from "@temporalio/common";
import {
  isInPlace,
  type News,
  newsByComment,
  newsFromHost,
  newsOnOrigin,
  openWatch,
  pollOfLaunched,
  type Watch,
} from "../../activities/hand-off/watch.ts";
import { readRequest } from "../../adapters/home/requests.ts";
import { inScope } from "../../adapters/system/scope.ts";
import type { SendRequest } from "../../domain/hand-off/request.ts";
import type { RequestId } from "../../domain/ids.ts";
import { asRefusal, withDetail } from "../../domain/refusal.ts";
import { HAND_BACK_SIGNAL, handOffId } from "../../workflows/contract.ts";
import { openRuns } from "../client/hand-offs.ts";
import type { Environments } from "./environments.ts";
import { type OngoingFailures, withoutSecrets } from "./ongoing-failures.ts";

/** A hand-off that waits. Its times are `performance.now()`'s, which no change of the clock moves. */
interface Waiting {
  request: SendRequest;
  readonly pollMs: number;
  /** Missing until its checkout has been opened, and again once that has gone. */
  watch?: Watch;
  hintedAt: number;
  statusAskedAt: number;
}

interface Repository {
  readonly waiting: Map<RequestId, Waiting>;
  /** Cuts the pauses between rounds short. */
  wake: AbortController;
  /** The looks whose loops are running. */
  readonly looks: Set<Look>;
  opening?: Promise<void>;
}

/** Each has a loop of its own in each repository, so that a call that hangs holds up no other, and none overtakes it. */
const LOOKS = ["origin", "the tracking issue", "the session"] as const;
type Look = (typeof LOOKS)[number];
const OPENING = "its checkout";

const STATUS_EVERY_MS = 60_000;
const STATUS_CALLS_A_ROUND = 10;
/** A hint that did not end the wait is repeated, but rarely: each one costs history. */
const HINT_AGAIN_MS = 10 * 60_000;
/** However slow the poll, a failure that has passed does not stay in the rows for longer. */
const RETRY_MS = 30_000;

/** Polls each repository on behalf of all its waiting hand-offs, and signals those whose report has come. It costs no history. */
export class Watcher {
  readonly #repositories = new Map<string, Repository>();

  constructor(
    private readonly client: Client,
    private readonly home: string,
    private readonly environments: Environments,
    private readonly ongoing: OngoingFailures,
    private readonly log: Logger,
    private readonly stopping: AbortSignal,
  ) {}

  /** Watches the hand-offs that visibility lists as waiting. Until Temporal answers, it keeps asking. */
  async rebuild(): Promise<void> {
    const listing = this.client.withDeadline(Date.now() + RETRY_MS, () => openRuns(this.client, this.home));
    const runs = await listing.catch((error: unknown) => this.log.warn("The watcher could not start", { error }));
    if (!runs) return void delay(RETRY_MS / 10, undefined, { ref: false }).then(() => this.rebuild());
    for (const { progress } of runs) {
      const request = await readRequest(progress.request).catch(() => undefined);
      // One that has not launched yet is added by its launch.
      if (request?.kind === "send" && ["launching", "working", "unconfirmed"].includes(progress.state))
        await this.add(request).catch(() => {});
    }
  }

  /** Reads only the home. What needs git is left to the repository's own loops. */
  async add(request: SendRequest): Promise<void> {
    const pollMs = await pollOfLaunched(request.id);
    const repository = this.#repositories.get(request.originKey) ?? {
      waiting: new Map(),
      wake: new AbortController(),
      looks: new Set(),
    };
    if (repository.waiting.has(request.id)) return;
    const isQuicker = pollMs < pollOf(repository);
    repository.waiting.set(request.id, { request, pollMs, hintedAt: -Infinity, statusAskedAt: performance.now() });
    this.#repositories.set(request.originKey, repository);
    if (isQuicker) {
      repository.wake.abort();
      repository.wake = new AbortController();
    }
    for (const look of LOOKS) if (!repository.looks.has(look)) void this.#keepLooking(repository, look);
  }

  drop({ id, originKey }: Pick<SendRequest, "id" | "originKey">): void {
    this.#repositories.get(originKey)?.waiting.delete(id);
    for (const source of [OPENING, ...LOOKS]) this.ongoing.clear(id, source);
  }

  async #keepLooking(repository: Repository, look: Look): Promise<void> {
    repository.looks.add(look);
    while (repository.waiting.size > 0 && !this.stopping.aborted) {
      const { signal } = repository.wake;
      const pauseMs = Math.min(pollOf(repository), (await this.#round(repository, look)) ? Infinity : RETRY_MS);
      if (repository.waiting.size > 0) await delay(pauseMs, undefined, { signal, ref: false }).catch(() => {});
    }
    repository.looks.delete(look);
  }

  /** Says whether all went well. */
  async #round(repository: Repository, look: Look): Promise<boolean> {
    repository.opening ??= this.#open(repository).finally(() => {
      repository.opening = undefined;
    });
    await repository.opening;
    const unhinted = [...repository.waiting.values()].filter(
      ({ hintedAt }) => performance.now() - hintedAt > HINT_AGAIN_MS,
    );
    const open = unhinted.filter(({ watch }) => watch);
    const concerned = open.filter(({ watch }) => look !== "the tracking issue" || watch?.planned.plan.trackingIssue);
    const isDone = await this.#attempt(look, concerned, async () => {
      for (const news of await this.#find(look, concerned)) await this.#hint(repository, news);
    });
    return isDone && open.length === unhinted.length;
  }

  /** Opens the watches that are new, and those whose checkout has gone: the request may name another place by now. */
  async #open({ waiting }: Repository): Promise<void> {
    const watches = [...waiting.values()].flatMap(({ watch }) => watch ?? []);
    const oneOfEach = new Map(watches.map((watch) => [watch.request.checkout, watch]));
    for (const [folder, watch] of oneOfEach) if (!isInPlace(watch)) oneOfEach.delete(folder);
    const closed = [...waiting.values()].filter(({ watch }) => !watch || !oneOfEach.has(watch.request.checkout));
    for (const each of closed) {
      each.watch = undefined;
      for (const look of LOOKS) this.ongoing.clear(each.request.id, look);
      await this.#attempt(OPENING, [each], async () => {
        const today = await readRequest(each.request.id);
        // The workflow's id, and this repository's key, stay as they were.
        if (today) each.request = { ...each.request, checkout: today.checkout };
        each.watch = await this.#inShellOf(each.request, () => openWatch(each.request, [...oneOfEach.values()]));
        oneOfEach.set(each.request.checkout, each.watch);
      });
    }
  }

  async #find(look: Look, waiting: readonly Waiting[]): Promise<News[]> {
    if (look === "the session") return this.#askHosts(waiting);
    const watches = waiting.flatMap(({ watch }) => watch ?? []);
    const newest = watches.at(-1);
    const read = look === "origin" ? newsOnOrigin : newsByComment;
    return newest ? this.#inShellOf(newest.request, () => read(newest.planned.context.checkout, watches)) : [];
  }

  async #askHosts(waiting: readonly Waiting[]): Promise<News[]> {
    const asked = waiting.filter(({ watch }) => watch?.planned.driver.status);
    const isFree = ({ watch }: Waiting): boolean => watch?.planned.driver.hasFreeStatus === true;
    const due = asked
      .filter((each) => !isFree(each) && performance.now() - each.statusAskedAt > STATUS_EVERY_MS)
      .toSorted((a, b) => a.statusAskedAt - b.statusAskedAt)
      .slice(0, STATUS_CALLS_A_ROUND);
    const news: News[] = [];
    for (const each of [...asked.filter(isFree), ...due]) {
      const { watch } = each;
      each.statusAskedAt = performance.now();
      if (watch) news.push(...(await this.#inShellOf(watch.request, () => newsFromHost(watch))));
    }
    return news;
  }

  async #hint({ waiting }: Repository, { watch, endsWait }: News): Promise<void> {
    const { request } = watch;
    const handle = this.client.workflow.getHandle(this.#workflowIdOf(request));
    try {
      await this.client.withDeadline(Date.now() + RETRY_MS, () => handle.signal(HAND_BACK_SIGNAL));
      const hinted = waiting.get(request.id);
      watch.hasStarted = true;
      if (hinted && endsWait) hinted.hintedAt = performance.now();
      for (const look of LOOKS) this.ongoing.clear(request.id, look);
    } catch (error) {
      if (!(error instanceof WorkflowNotFoundError)) throw error;
      this.drop(request);
    }
  }

  /** Does `work` for these hand-offs. A failure shows in their rows until it next succeeds. */
  async #attempt(source: string, concerned: readonly Waiting[], work: () => Promise<void>): Promise<boolean> {
    const failure = await work().then(() => undefined, asRefusal);
    const newest = concerned.at(-1);
    if (!failure || !newest || this.stopping.aborted) {
      for (const { request } of concerned) this.ongoing.clear(request.id, source);
      return !failure;
    }
    this.log.warn("The watcher could not finish a round", { code: failure.reason.code });
    const masking = this.#inShellOf(newest.request, () => withoutSecrets(failure.detail ?? ""));
    const reason = withDetail(failure.reason, await masking.catch(() => undefined));
    for (const { request } of concerned)
      if (this.#repositories.get(request.originKey)?.waiting.has(request.id))
        this.ongoing.set({
          request: request.id,
          workflowId: this.#workflowIdOf(request),
          source,
          isStep: false,
          reason,
        });
    return false;
  }

  async #inShellOf<Result>(request: SendRequest, work: () => Promise<Result>): Promise<Result> {
    return inScope({ environment: await this.environments.of(request), signal: this.stopping }, work);
  }

  #workflowIdOf({ originKey, item }: SendRequest): string {
    return handOffId({ home: this.home, origin: originKey }, item);
  }
}

function pollOf({ waiting }: Repository): number {
  return [...waiting.values()].reduce((least, { pollMs }) => Math.min(least, pollMs), Number.POSITIVE_INFINITY);
}

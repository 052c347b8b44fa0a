import { existsSync } from "node:fs";
import type { Logger } from "@temporalio/common";
import { homePath } from "../../adapters/home/home.ts";
import type { Recorded } from "../../adapters/system/processes.ts";
import { startWatchdog, stopWatchdog, updateLine, type WorkerMemory } from "../life-cycle/watchdog.ts";
import type { Environments } from "./environments.ts";

/** A worker that has lived this long is not one that keeps dying. */
const STEADY_AFTER_MS = 10 * 60_000;
const REPLACE_AFTER_MS = 5_000;
/** A watchdog keeps every line, so after this many characters a new one gets only what still counts. */
const MOST_TOLD = 8 * 1024 ** 2;

/** A background worker's side of its watchdog: it keeps one running, and keeps it told. */
export class OwnWatchdog {
  #current: Recorded | undefined;
  #changing = Promise.resolve();
  #told = 0;
  #isOver = false;

  constructor(
    private readonly environments: Environments,
    private readonly log: Logger,
    private restarts: number,
  ) {}

  async start(): Promise<void> {
    setTimeout(() => {
      this.restarts = 0;
      void this.tell({ restarts: 0 });
    }, STEADY_AFTER_MS).unref();
    await this.#replace();
  }

  /** Resolves once the pipe has it. */
  async tell(change: Partial<WorkerMemory>): Promise<void> {
    const note = updateLine(change);
    this.#told += note.length;
    await (this.#told > MOST_TOLD ? this.#replace() : this.#changing);
    const input = this.#current?.input;
    if (input) await new Promise((resolve) => input.write(note, resolve));
  }

  /** For a worker that was told to stop, perhaps by someone who wants a new one. */
  async leave(): Promise<void> {
    this.#isOver = true;
    await this.tell({ needsServer: true });
  }

  /** For a worker that must not come back. */
  async dismiss(): Promise<void> {
    this.#isOver = true;
    await this.#changing;
    if (this.#current) await stopWatchdog(this.#current.process);
  }

  #replace(): Promise<void> {
    const later = (): void => void setTimeout(() => this.#replace(), REPLACE_AFTER_MS).unref();
    this.#told = 0;
    this.#changing = this.#changing
      .then(async () => {
        if (this.#isOver || !existsSync(homePath())) return;
        const old = this.#current;
        const memory = { messages: this.environments.messages(), restarts: this.restarts, needsServer: false };
        const started = await startWatchdog(memory);
        this.#current = started;
        void started.exited.then(() => started === this.#current && later());
        if (old) await stopWatchdog(old.process);
      })
      .catch((error: unknown) => {
        this.log.warn("The watchdog could not be started", { error });
        later();
      });
    return this.#changing;
  }
}

import { readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { FAULTS } from "./faults.ts";

const LOOK_EVERY_MS = 25;

/** Arms a plan's traps, injects each fault when the worker reaches it, and ends those that pass. */
export class Injector {
  injected = [];
  #lasting = [];
  #isStopped = false;

  constructor(world, faults) {
    Object.assign(this, { world, faults });
    for (const [index, { activity, phase, nth }] of faults.entries())
      writeFileSync(join(world.traps, `armed.${index}.${activity}.${phase}.${nth}`), "");
  }

  get isCalm() {
    return this.#lasting.length === 0;
  }

  async run() {
    const { world } = this;
    while (!this.#isStopped) {
      for (const name of readdirSync(world.traps).filter((each) => each.startsWith("sprung."))) {
        const fault = this.faults[name.split(".")[1]];
        // Counted first, since a verb may meet the fault before `inject` returns.
        this.injected.push(fault);
        const end = await FAULTS[fault.kind].inject(world, fault.variant);
        // An outage lasts from one to six seconds.
        if (end) this.#lasting.push({ end, until: Date.now() + 1000 + (fault.variant % 5000) });
        rmSync(join(world.traps, name));
      }
      const over = this.#lasting.filter(({ until }) => until <= Date.now());
      for (const { end } of over) end();
      this.#lasting = this.#lasting.filter((each) => !over.includes(each));
      world.playSessions();
      await delay(LOOK_EVERY_MS);
    }
  }

  /** Disarms the traps that the story never came to. */
  disarm() {
    for (const name of readdirSync(this.world.traps)) rmSync(join(this.world.traps, name), { force: true });
  }

  stop() {
    this.#isStopped = true;
  }
}

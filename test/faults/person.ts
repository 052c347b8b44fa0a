import { failureOf, isExcused, isLeftBehind } from "./excuses.ts";

export const PATIENTLY = { timeout: 5 * 60_000, interval: 500 };
const MOST_TRIES = 10;

/** What a verb that is typed again says when its first try got through, and the verb that follows that work. */
const FOLLOWERS = {
  "still-running": ([, item]) => ["wait", item],
  "drain-running": () => ["drain", "status", "--wait"],
  "no-schedule": () => ["drain", "status"],
  "no-drain": () => ["drain", "status", "--wait"],
};

/** Someone who types a verb again when an injected fault stopped it. Any other failure fails the test. */
export class Person {
  transcript = [];
  /** How many faults had been injected when the work in hand began. Those have passed, and excuse nothing. */
  #passed = 0;

  constructor(world, injector, expect) {
    Object.assign(this, { world, injector, expect });
  }

  /** Types a verb that starts work, until it has an answer. */
  async start(...args) {
    await this.calm();
    this.#passed = this.injector.injected.length;
    return this.look(...args);
  }

  /** Types a verb that reports on the work in hand, until it has an answer. */
  async look(...args) {
    // To send again after a launch would be to ask for a second one.
    const isSent = () => args[0] === "send" && this.world.launches().length > 0;
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      await this.calm();
      if (tries > 0 && isSent()) return {};
      const before = this.injector.injected.length;
      const result = await this.world.abcd(...args);
      const { json } = result;
      const code = failureOf(result);
      const said = JSON.stringify(json ? (json.error ?? json.reason ?? "") : result.stderr);
      this.transcript.push(`abcd ${args.join(" ")} -> ${result.exitCode} ${json?.state ?? ""} ${said}`);

      if (!code || code === this.world.story.endsWith) return result;
      if (tries > 0 && FOLLOWERS[code]) return this.look(...FOLLOWERS[code](args));
      // A workflow's end may come from a fault that met an earlier verb. A verb's own failure may not.
      this.requireCause(code, json?.reason ? this.#passed : before);
      // An end is an answer, and so is a state that a fault has left behind. The story says what to do about those.
      if (json?.reason || isLeftBehind(code, this.injector.injected)) return result;
    }
    throw new Error(`abcd ${args.join(" ")} never answered.`);
  }

  /** Fails the test unless a fault that can cause this failure was injected, after the first `passed` faults. */
  requireCause(code, passed = 0) {
    const { injected } = this.injector;
    if (isExcused(code, injected, passed)) return;
    const kinds = injected.slice(passed).map(({ kind }) => kind);
    throw new Error(`No injected fault explains "${code}". Injected meanwhile: ${kinds.join(", ") || "none"}.`);
  }

  calm() {
    return this.expect.poll(() => this.injector.isCalm, PATIENTLY).toBe(true);
  }
}

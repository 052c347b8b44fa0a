export interface HowToCheck {
  /** A gate that fails is run once more. */
  readonly twice?: boolean;
  /** Neither a receipt nor an earlier failure is taken for an answer. */
  readonly afresh?: boolean;
}

export interface GateAnswer {
  readonly hasPassed: boolean;
  /** False where the answer was known already. */
  readonly wasRun: boolean;
}

export interface Trials<Item> {
  /** Those of the items that go on top of each other, in this order. */
  stack(items: readonly Item[]): Promise<readonly Item[]>;
  check(items: readonly Item[], how: HowToCheck): Promise<GateAnswer>;
  /** The culprit fails on top of `partners`. */
  setAside(culprit: Item, partners: readonly Item[]): Promise<void>;
}

const MOST_PARTNERS = 3;

/** Sets culprits aside until the rest pass together, and gives the rest. Null where the gates fail without any of them. */
export async function sift<Item>(items: readonly Item[], trials: Trials<Item>): Promise<readonly Item[] | null> {
  let [left, soundCount, hasSeenPass] = [items, 0, false];
  async function passes(stack: readonly Item[], how: HowToCheck = {}): Promise<boolean> {
    const { hasPassed, wasRun } = await trials.check(stack, how);
    hasSeenPass ||= hasPassed && wasRun;
    return hasPassed;
  }

  for (;;) {
    const stack = await trials.stack(left);
    if (stack.length === 0 || (await passes(stack, { twice: true }))) return left;

    const count = await shortestFailing(Math.min(soundCount, stack.length - 1), stack.length, (length) =>
      passes(stack.slice(0, length)),
    );
    // Receipts may be from before the machine broke, so nobody is blamed until the gates have been seen to pass.
    if (!hasSeenPass && !(await passes([], { twice: true, afresh: true }))) return null;

    const [sound, culprit] = [stack.slice(0, count - 1), stack[count - 1] as Item];
    const partners = await partnersOf(culprit, sound, passes);
    const hasFailedOnlyOnce = partners.length === sound.length && count < stack.length;
    if (hasFailedOnlyOnce && (await passes([...sound, culprit], { afresh: true }))) soundCount = count;
    else {
      await trials.setAside(culprit, partners);
      [left, soundCount] = [left.filter((item) => item !== culprit), sound.length];
    }
  }
}

/** Given a length that passes and a longer one that fails, gives one that fails where one less passes. */
async function shortestFailing(
  good: number,
  bad: number,
  passes: (length: number) => Promise<boolean>,
): Promise<number> {
  if (bad - good <= 1) return bad;
  const middle = Math.floor((good + bad) / 2);
  return (await passes(middle)) ? shortestFailing(middle, bad, passes) : shortestFailing(good, middle, passes);
}

/** As few of `sound` as the culprit fails with. It is known to fail with them all. */
async function partnersOf<Item>(
  culprit: Item,
  sound: readonly Item[],
  passes: (stack: readonly Item[]) => Promise<boolean>,
): Promise<Item[]> {
  let [pool, found] = [sound, [] as Item[]];
  while (pool.length > 0) {
    if (!(await passes([...found, culprit]))) return found;
    if (found.length === MOST_PARTNERS) break;
    const count = await shortestFailing(0, pool.length, (length) =>
      passes([...pool.slice(0, length), ...found, culprit]),
    );
    [pool, found] = [pool.slice(0, count - 1), [...pool.slice(count - 1, count), ...found]];
  }
  return [...pool, ...found];
}

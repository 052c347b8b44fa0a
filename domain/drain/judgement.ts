const JUDGEMENTS = ["take", "user-visible", "trust-rule"] as const;
export type Judgement = (typeof JUDGEMENTS)[number];

/** A judge has answered only if it succeeded and printed one of its three words, and nothing else. */
export function judgementOf(hasSucceeded: boolean, output: string): Judgement | undefined {
  return hasSucceeded ? JUDGEMENTS.find((word) => word === output.trim()) : undefined;
}

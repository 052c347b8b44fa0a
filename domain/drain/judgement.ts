const JUDGEMENTS = ["take", "user-visible", "trust-rule"] as const;
export type Judgement = (typeof JUDGEMENTS)[number];

/** A judge has answered only if it exited 0 and printed one of its three words, and nothing else. */
export function judgementOf(exitCode: number | undefined, output: string): Judgement | undefined {
  return exitCode === 0 ? JUDGEMENTS.find((word) => word === output.trim()) : undefined;
}

/** From the least to the most severe. */
export const SEVERITIES = ["nitpick", "minor", "major", "critical"] as const;
export type Severity = (typeof SEVERITIES)[number];

export const CATEGORIES = [
  "bug",
  "documentation",
  "drift",
  "inconsistency",
  "tech-debt",
  "ux",
  "security",
  "process",
  "architectural-insight",
  "future-work-seed",
  "observation",
  "lapse",
] as const;
export type Category = (typeof CATEGORIES)[number];

export const SOURCES = [
  "plan-review",
  "impl-review",
  "manual-test",
  "review-followup",
  "agent-finding",
  "agent-observation",
  "user-observation",
  "drift-detection",
  "memory-curation",
  "managed-repo",
] as const;
export type Source = (typeof SOURCES)[number];

export const IMPACTS = ["additive", "breaking", "fix", "internal"] as const;
export type Impact = (typeof IMPACTS)[number];

/** Why an item needs a person. */
export const HAND_BACK_KINDS = [
  "user-visible",
  "trust-rule",
  "design-finding",
  "second-package",
  "unachievable",
  "stuck",
  "closed",
] as const;

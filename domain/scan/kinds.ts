import type { Level } from "./finding.ts";

/** Text that abcd sends or publishes, or a file in a commit, where ordinary code must get through. */
export type Surface = "text" | "file";

type Weight = Readonly<Partial<Record<Surface, Level>>> & { readonly fix: string };

const HOME_FIX = "Write the path from ~, or from the repository's root.";
const EMBARGO_FIX = "Remove it: it may name a security advisory that this repository has not published.";
const PERSONAL_FIX = "Remove it, unless its owner wants it public.";

const table = {
  secret: { text: "high", file: "high", fix: "Remove the secret, and revoke it if it is real." },
  "variable-value": { text: "high", fix: "It is the value of a secret variable here. Name the variable instead." },
  "url-password": { text: "high", file: "medium", fix: "Take the password out of the URL, or write <password>." },
  "session-link": { text: "high", file: "medium", fix: "Remove the link to the session." },
  "tool-footer": { text: "high", fix: "Remove the tool's footer line." },
  "own-home": { text: "high", file: "high", fix: HOME_FIX },
  "home-path": { text: "high", fix: HOME_FIX },
  embargo: { text: "high", file: "high", fix: EMBARGO_FIX },
  "unpublished-advisory": { text: "high", fix: EMBARGO_FIX },
  "secret-like": { text: "medium", file: "medium", fix: "If the value is real, remove it and name a variable." },
  email: { text: "medium", file: "medium", fix: PERSONAL_FIX },
  "personal-data": { text: "medium", file: "medium", fix: PERSONAL_FIX },
} as const satisfies Record<string, Weight>;

export type Kind = keyof typeof table;

/** How much each kind of match weighs on each surface. Where it has no level, it passes. */
export const KINDS: Readonly<Record<Kind, Weight>> = table;

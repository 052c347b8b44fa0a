import type { Credential } from "../checklist/checklist.ts";

/** What can be told of a credential without holding it. `scope` is what abcd needs it for. */
export interface Login extends Credential {
  /** An RFC 3339 time, `none` or `unknown`. */
  readonly expiry: string;
  readonly isMissing?: true;
  /** How to renew it or, where its expiry is unknown, to find that out. It never says where the credential is kept. */
  readonly fix: string;
}

export const UNKNOWN_EXPIRY = "unknown";

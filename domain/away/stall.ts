import { type Credential, describeCredential } from "../checklist/checklist.ts";
import { Exit } from "../exit.ts";
import { exitCodeOf, type Reason } from "../refusal.ts";

/** One entry of the sweep. */
export interface Stall {
  /** `unknown` where abcd cannot tell whether it will stall. */
  readonly status: "stalls" | "unknown";
  readonly kind:
    | "credential"
    | "connector"
    | "person"
    | "reservation"
    | "waiting"
    | "deadline"
    | "drain"
    | "sync"
    | "awake"
    | "source";
  readonly subject: string;
  readonly why: string;
  readonly fix: string;
  readonly credential?: Credential;
}

export function stall(kind: Stall["kind"], subject: string, why: string, fix: string): Stall {
  return { status: "stalls", kind, subject, why, fix };
}

export function unknownStall(...parts: Parameters<typeof stall>): Stall {
  return { ...stall(...parts), status: "unknown" };
}

export function isDueBy(time: string | null | undefined, until: Date): boolean {
  return Date.parse(time ?? "") <= until.getTime();
}

export function loginStalls(subject: string, login: Login, now: Date, until: Date): Stall[] {
  const { kind, scope, expiry, isMissing, fix } = login;
  const credential = { kind, scope, expiry };
  const entry = (make: typeof stall, what: string): Stall[] => [
    { ...make("credential", subject, `${describeCredential(credential)} ${what}.`, fix), credential },
  ];
  if (isDueBy(expiry, now)) return entry(stall, "has expired");
  if (isMissing) return entry(stall, "is missing, or is not accepted");
  if (expiry === UNKNOWN_EXPIRY) return entry(unknownStall, "may not last");
  return isDueBy(expiry, until) ? entry(stall, "expires before then") : [];
}

/** A reason in one line. One about a login may say where it is kept, so only `command` gives its words. */
export function shortReason(reason: Reason, command: string): { why: string; fix: string } {
  if (exitCodeOf(reason) !== Exit.login) return { why: reason.message.split("\n")[0] ?? "", fix: reason.fix };
  return { why: "A login is missing or has expired.", fix: `Renew it, as \`${command}\` says.` };
}

/** What can be told of a credential without holding it. `scope` is what abcd needs it for. */
export interface Login extends Credential {
  /** An RFC 3339 time, `none` or `unknown`. */
  readonly expiry: string;
  readonly isMissing?: true;
  /** How to renew it or, where its expiry is unknown, to find that out. It never says where the credential is kept. */
  readonly fix: string;
}

export const UNKNOWN_EXPIRY = "unknown";

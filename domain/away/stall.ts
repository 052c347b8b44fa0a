import type { Credential } from "../checklist/checklist.ts";
import { describeCredential } from "../checklist/view.ts";
import { Exit } from "../exit.ts";
import { exitCodeOf, type Reason } from "../refusal.ts";
import { type Login, UNKNOWN_EXPIRY } from "./login.ts";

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

export function unknown(...parts: Parameters<typeof stall>): Stall {
  return { ...stall(...parts), status: "unknown" };
}

export function isBy(time: string | null | undefined, until: Date): boolean {
  return Date.parse(time ?? "") <= until.getTime();
}

export function loginStalls(subject: string, login: Login, now: Date, until: Date): Stall[] {
  const { kind, scope, expiry, isMissing, fix } = login;
  const credential = { kind, scope, expiry };
  const entry = (make: typeof stall, what: string): Stall[] => [
    { ...make("credential", subject, `${describeCredential(credential)} ${what}.`, fix), credential },
  ];
  if (isBy(expiry, now)) return entry(stall, "has expired");
  if (isMissing) return entry(stall, "is missing, or is not accepted");
  if (expiry === UNKNOWN_EXPIRY) return entry(unknown, "may not last");
  return isBy(expiry, until) ? entry(stall, "expires before then") : [];
}

/** A reason in one line. One about a login may say where it is kept, so only `command` gives its words. */
export function inBrief(reason: Reason, command: string): { why: string; fix: string } {
  if (exitCodeOf(reason) !== Exit.login) return { why: reason.message.split("\n")[0] ?? "", fix: reason.fix };
  return { why: "A login is missing or has expired.", fix: `Renew it, as \`${command}\` says.` };
}

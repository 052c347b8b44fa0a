import type * as z from "zod";
import type { Login } from "../../domain/away/stall.ts";
import type { Config } from "../../domain/config.ts";
import type { Diagnosis } from "../../domain/diagnosis.ts";
import type { Session } from "../../domain/hand-off/progress.ts";
import type { ItemId, RequestId } from "../../domain/ids.ts";
import { fullReason, isRefusal, type Refusal } from "../../domain/refusal.ts";
import type { Usage } from "../../domain/usage.ts";
import type { Checkout } from "../git/checkout.ts";
import type { InitPart } from "../working-copy/project-files.ts";

export interface SessionContext {
  readonly checkout: Checkout;
  readonly item: ItemId;
  readonly attempt: RequestId;
  readonly branch: string;
  readonly defaultBranch: string;
  /** `branch` where that holds something for the session to start from, and otherwise the default branch. */
  readonly startBranch: string;
  /** The folder in the home for this repository's clones. */
  readonly clones: string;
  /** The most that the session may spend. A host that can enforce that, does. */
  readonly maxUsd?: number;
}

/** What a session that cannot push has made. */
export type HostWork =
  | { readonly branch: string }
  /** `base` is the commit that the host says it applies to. */
  | {
      readonly patch: string;
      readonly base: string | undefined;
      readonly message: string;
      readonly assistedBy: string;
    };

export interface SessionStatus {
  /** `waiting`: it goes on only when the person answers it on the host. */
  readonly state: "queued" | "running" | "waiting" | "ended" | "unknown";
  /** The host's own account of the wait or the end, with what the person must do. */
  readonly detail?: string;
  /** The host, and not the agent, is why it ended. */
  readonly isHostFault?: boolean;
  /** Where `isTakenFromHost`. Unless `isFinished`, the session ended part of the way. */
  readonly work?: HostWork;
  readonly isFinished?: boolean;
  /** So far. */
  readonly usage?: Usage | null;
  /** Where a rate limit or a spent plan ended it: when that ends, or null if the host does not say. */
  readonly retryAt?: string | null;
}

/** How abcd works with the sessions of one connector. */
export interface Driver {
  /** True only inside one of this connector's sessions. Left out where the host gives no sign by which to know them. */
  isRemote?(root: string): Promise<boolean>;
  /** The host may restart a session on a fresh clone, so each commit is pushed as it is made. */
  readonly mayLoseClone?: true;
  /** The host can only start on a branch that exists, so `branch` is pushed first. */
  readonly needsBranch?: true;
  /** Its agent cannot push our branch. abcd makes the hand-back, from the `work` in the session's last status. */
  readonly isTakenFromHost?: true;
  /** What every send through this connector tells the person. */
  notes?(checkout: Checkout): Promise<string[]>;
  /** All that can be checked or made before a session starts. It may run many times, and starts nothing. */
  prepare(context: SessionContext): Promise<void>;
  /**
   * Starts one session. Runs at most once an attempt. It throws a refusal only where it is certain that nothing started;
   * undefined, or any other error, means that a session may exist.
   */
  launch(context: SessionContext, briefFile: string): Promise<Session | undefined>;
  /** Looks for the attempt's session, where the answer to `launch` was lost. */
  find?(context: SessionContext): Promise<Session | undefined>;
  status?(context: SessionContext, session: Session): Promise<SessionStatus>;
  /** Set where `status` spends none of a service's allowance of calls. It is then asked every round, not once a minute. */
  readonly hasFreeStatus?: true;
  /** Set where a session's usage comes only with its end, which is some time after its report. */
  readonly hasLateUsage?: true;
  /** The working tree of a session that runs on this computer. */
  sessionFolder?(context: SessionContext): string;
  /** Rows for `abcd doctor` on the host's tool and login. Spends nothing and starts no session. */
  diagnose?(checkout: Checkout): Promise<Diagnosis[]>;
  /** For `abcd away`: the credential that its sessions depend on. Without this it is listed as unknown. */
  login?(checkout: Checkout): Promise<Login>;
  /** Inside a session: the host's own part of `setup`. Gives a line for each thing that it put in place. */
  setUp?(root: string): Promise<string[]>;
  /** Inside a session: the forge login of the person who sent it, where the token is not theirs. */
  senderLogin?(): string | undefined;
  cancel?(context: SessionContext, session: Session): Promise<void>;
}

/** A declared connector, built in or scripted. */
export interface Connector {
  readonly name: string;
  readonly kind: string;
  readonly wipPrefix: string;
  readonly driver: Driver;
  readonly commitsAsItself?: boolean;
  /** A key of its declaration that release 0.1.0's bundle would refuse. */
  readonly newerKey?: string;
}

export interface Offer<Settings> {
  /** Undefined when nothing can be declared without more from the person; `advice` then says what. */
  readonly settings: Settings | undefined;
  /** Whether a send would probably work from here today. `init` picks the first kind for which it would. */
  readonly isReady: boolean;
  /** What the person must still do, in order. */
  readonly advice: readonly string[];
  /** What the person must know before they rely on it. Said whenever it is declared, asked for or not. */
  readonly warning?: string;
  /** Why it cannot run for this repository at all. */
  readonly refusal?: Refusal;
}

/** A built-in kind of connector. */
export interface Host<Settings extends z.ZodObject = z.ZodObject> {
  readonly kind: string;
  readonly wipPrefix: string;
  /** Its sessions' commits are not the person's, so they land only when they are adopted. */
  readonly commitsAsItself?: true;
  /** Its keys in the configuration, besides `kind` and `wipPrefix`. */
  readonly settings: Settings;
  /** What `init` declares for this kind on this computer. */
  offer(root: string, choices: { readonly agent?: string }): Promise<Offer<z.input<Settings>>>;
  /** Files that `init` writes for it. Each looks at the configuration to see whether it is needed. */
  readonly initParts?: readonly InitPart[];
  driver(name: string, settings: z.infer<Settings>, config: Config): Driver;
}

/** A doctor's row from one of the checks that a send makes. `check` says what it found, or refuses. */
export async function diagnosisOf(name: string, check: () => Promise<string>): Promise<Diagnosis> {
  try {
    return { name, status: "ok", detail: await check() };
  } catch (error) {
    const { message, fix } = fullReason(error);
    return {
      name,
      status: isRefusal(error, "host-route-unknown", "host-setting-missing") ? "not configured" : "fail",
      detail: message.replace(" Nothing was started.", ""),
      fix: fix.replace(", then send again", ""),
    };
  }
}

/** The rows of checks that depend on each other, up to the first that fails. */
export async function diagnoseInOrder(
  connector: string,
  checks: Readonly<Record<string, () => Promise<string>>>,
): Promise<Diagnosis[]> {
  const rows: Diagnosis[] = [];
  for (const [name, check] of Object.entries(checks))
    if (rows.every(({ status }) => status === "ok")) rows.push(await diagnosisOf(`${connector} ${name}`, check));
  return rows;
}

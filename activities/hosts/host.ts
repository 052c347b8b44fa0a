import type * as z from "zod";
import type { Config } from "../../domain/config.ts";
import type { Session } from "../../domain/hand-off/progress.ts";
import type { ItemId, RequestId } from "../../domain/ids.ts";
import type { Checkout } from "../git/checkout.ts";

export interface SessionContext {
  readonly checkout: Checkout;
  readonly item: ItemId;
  readonly attempt: RequestId;
  readonly branch: string;
  readonly defaultBranch: string;
  /** The folder in the home for this repository's clones. */
  readonly clones: string;
}

export interface SessionStatus {
  readonly state: "running" | "ended" | "unknown";
  /** The host's own account of the end. */
  readonly detail?: string;
}

/** How abcd works with the sessions of one connector. */
export interface Driver {
  /** True only inside one of this connector's sessions. */
  isRemote(root: string): Promise<boolean>;
  /** All that can be checked or made before a session starts. It may run many times, and starts nothing. */
  prepare(context: SessionContext): Promise<void>;
  /**
   * Starts one session. Runs at most once an attempt. It throws a refusal only where it is certain that nothing started;
   * undefined, or any other error, means that a session may exist.
   */
  launch(context: SessionContext, briefFile: string): Promise<Session | undefined>;
  status?(context: SessionContext, session: Session): Promise<SessionStatus>;
  /** Set where `status` makes no network call. It is then asked every round, not once a minute. */
  readonly hasFreeStatus?: true;
  cancel?(context: SessionContext, session: Session): Promise<void>;
}

/** A declared connector, built in or scripted. */
export interface Connector {
  readonly name: string;
  readonly kind: string;
  readonly wipPrefix: string;
  readonly driver: Driver;
}

/** A built-in kind of connector. */
export interface Host<Settings extends z.ZodObject = z.ZodObject> {
  readonly kind: string;
  readonly wipPrefix: string;
  /** Its keys in the configuration, besides `kind` and `wipPrefix`. */
  readonly settings: Settings;
  driver(name: string, settings: z.infer<Settings>, config: Config): Driver;
}

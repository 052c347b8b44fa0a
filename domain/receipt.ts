import { createHash } from "node:crypto";
import type { Config } from "./config.ts";
import type { NamedGate } from "./gate-names.ts";
import type { CommitId } from "./ids.ts";
import { oneLine, utcSeconds } from "./text.ts";

export type Checks = Pick<Config, "prepare" | "gates">;
export type Commands = { readonly prepare?: string; readonly gates: readonly NamedGate[] };

/** The proof that some gates passed on one tree. */
interface Receipt {
  readonly commit: string | undefined;
  /** Release 0.1.0 recorded neither the tree nor the gates. */
  readonly tree: string | undefined;
  readonly gates: readonly string[];
}

/** A gate is what it runs, after what prepares for it. Its name and its timeout may change. */
export function gateDigests({ prepare, gates }: Commands): string[] {
  return gates.map(({ run }) =>
    createHash("sha256")
      .update(JSON.stringify([prepare ?? "", run]))
      .digest("hex")
      .slice(0, 20),
  );
}

export function renderReceipt(commit: CommitId, tree: string, checks: Checks, now: Date): string {
  const gates = gateDigests(checks).map(
    (digest, index) => `gate ${digest} ${oneLine(checks.gates[index]?.name ?? "", 60)}\n`,
  );
  return `commit ${commit}\nminted ${utcSeconds(now)}\ntree ${tree}\n${gates.join("")}`;
}

export function parseReceipt(text: string): Receipt {
  const values = (key: string): string[] =>
    [...text.matchAll(new RegExp(`^${key} (\\S+)`, "gm"))].map(([, value = ""]) => value);
  return { commit: values("commit")[0], tree: values("tree")[0], gates: values("gate") };
}

/** The names of the gates that are not among those that `ran`. */
export function gatesNotRun(ran: readonly string[], checks: Checks): string[] {
  const digests = gateDigests(checks);
  return checks.gates.flatMap(({ name }, index) => (ran.includes(digests[index] ?? "") ? [] : [name]));
}

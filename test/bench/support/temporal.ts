import { readFileSync } from "node:fs";
import { join } from "node:path";
import { execaSync } from "execa";
import { expect, onTestFinished } from "vitest";
import { openCheckout } from "../../../adapters/git/checkout.ts";
import { homeId } from "../../../adapters/home/home.ts";
import { inScope } from "../../../adapters/system/scope.ts";
import { clientOf } from "../../../workers/client/connection.ts";
import { currentTarget } from "../../../workers/life-cycle/life-cycle.ts";

/** Starts the machine's server and worker, and makes its home this process's too, so that abcd's functions act on it. */
export async function joinHome({ machine, root }) {
  const { json: status } = await machine.abcd(["server", "start", "--json"]);
  process.env.ABCD_HOME = machine.home;
  const target = await currentTarget();
  expect(target).toMatchObject({ address: status.address, isEmbedded: true });
  const client = clientOf(target);
  onTestFinished(() => client.connection.close());
  const checkout = await inScope({ environment: machine.env }, () => openCheckout(root));
  return { ...status, client, checkout, scope: { home: await homeId(), origin: checkout.originKey } };
}

/** Does `work` for each value, a few at a time. */
export async function forAll(values, work) {
  const queue = values.values();
  await Promise.all(
    Array.from({ length: 8 }, async () => {
      for (const value of queue) await work(value);
    }),
  );
}

/** The process through which the worker starts git. */
export function runnersOf(workerPid) {
  const { stdout } = execaSync("pgrep", ["-P", String(workerPid), "-f", "git-runner"], { reject: false });
  return stdout.split("\n").filter(Boolean);
}

/** Of some processes together: CPU time, with that of the children they have waited for, and resident memory. */
export function usageOf(...pids) {
  const read = (pid, file) => readFileSync(join("/proc", String(pid), file), "utf8");
  const ticks = pids.flatMap((pid) => read(pid, "stat").split(") ").at(-1).split(" ").slice(11, 15));
  const kilobytes = pids.map((pid) => /^VmRSS:\s*(\d+)/m.exec(read(pid, "status"))[1]);
  const sum = (values) => values.reduce((total, value) => total + Number(value), 0);
  return { cpuMs: sum(ticks) * 10, megabytes: (sum(kilobytes) * 1024) / 1e6, at: performance.now() };
}

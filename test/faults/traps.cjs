// Loaded into the real worker, and into `abcd sync`, with --require. It stops the worker at a chosen point of a chosen activity until the
// suite has injected its fault, so the product needs no hook of its own.
const { AsyncLocalStorage } = require("node:async_hooks");
const { ChildProcess } = require("node:child_process");
const { appendFileSync, existsSync, readdirSync, renameSync } = require("node:fs");
const { join } = require("node:path");

const folder = process.env.ABCD_FAULT_TRAPS;

/** A trap is an empty file named `armed.<index>.<activity>.<phase>.<nth>`, and the suite removes it once it has sprung. */
function spring(activity, phase, nth = 0) {
  for (const name of readdirSync(folder).sort()) {
    if (!name.startsWith("armed.") || !name.endsWith(`.${activity}.${phase}.${nth}`)) continue;
    const sprung = join(folder, name.replace("armed", "sprung"));
    try {
      renameSync(join(folder, name), sprung);
    } catch {
      // The worker's sync and the person's have come to it together.
      continue;
    }
    while (existsSync(sprung)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
  }
}

function trapPrograms(currentCall) {
  const { spawn } = ChildProcess.prototype;
  // "During" is just after the activity has started its nth program, or asked the runner to.
  const counted = (start) =>
    function (...args) {
      const result = start.apply(this, args);
      const call = currentCall();
      if (call && !call.isOver) spring(call.activity, "during", ++call.programs);
      return result;
    };
  ChildProcess.prototype.spawn = function (options) {
    if (!options.args.at(-1).endsWith("git-runner.js")) return counted(spawn).call(this, options);
    const result = spawn.call(this, options);
    this.send = counted(this.send);
    return result;
  };
}

function trapWorker() {
  const running = new AsyncLocalStorage();
  trapPrograms(() => running.getStore());
  const trapped =
    (activity, run) =>
    async (...args) => {
      const call = { activity, programs: 0 };
      spring(activity, "before");
      try {
        call.result = await running.run(call, () => run(...args));
        if (activity === "renew") appendFileSync(`${folder}.renewals`, ".");
        // The workflow renews at half of the lease that it is told, which is otherwise a day.
        return (activity === "reserve" && Number(process.env.ABCD_FAULT_LEASE_MS)) || call.result;
      } finally {
        call.isOver = true;
        // A look that found no report is followed by another, so the step is not over.
        if (activity !== "readReport" || call.result) spring(activity, "after");
      }
    };
  const { Worker } = require("@temporalio/worker");
  const { create } = Worker;
  Worker.create = (options) => {
    const entries = Object.entries(options.activities).map(([name, run]) => [name, trapped(name, run)]);
    return create.call(Worker, { ...options, activities: Object.fromEntries(entries) });
  };
}

/** The whole command counts as one activity. */
function trapSync() {
  const call = { activity: "sync", programs: 0 };
  spring("sync", "before");
  trapPrograms(() => call);
  process.on("exit", () => spring("sync", "after"));
}

const [command, action = "--json"] = process.argv.slice(2);
if (command === "worker") trapWorker();
if (command === "sync" && action === "--json") trapSync();

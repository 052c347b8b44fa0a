// Loaded into the real worker with --require. It stops the worker at a chosen point of a chosen activity until the
// suite has injected its fault, so the product needs no hook of its own.
const { AsyncLocalStorage } = require("node:async_hooks");
const { ChildProcess } = require("node:child_process");
const { existsSync, readdirSync, renameSync } = require("node:fs");
const { join } = require("node:path");

const folder = process.env.ABCD_FAULT_TRAPS;

/** A trap is an empty file named `armed.<index>.<activity>.<phase>.<nth>`, and the suite removes it once it has sprung. */
function spring(activity, phase, nth = 0) {
  for (const name of readdirSync(folder).sort()) {
    if (!name.startsWith("armed.") || !name.endsWith(`.${activity}.${phase}.${nth}`)) continue;
    const sprung = join(folder, name.replace("armed", "sprung"));
    renameSync(join(folder, name), sprung);
    while (existsSync(sprung)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
  }
}

function setTraps() {
  const running = new AsyncLocalStorage();
  const { spawn } = ChildProcess.prototype;
  // "During" is just after the activity has started its nth program, or asked the runner to.
  const counted = (start) =>
    function (...args) {
      const result = start.apply(this, args);
      const call = running.getStore();
      if (call && !call.isOver) spring(call.activity, "during", ++call.programs);
      return result;
    };
  ChildProcess.prototype.spawn = function (options) {
    if (!options.args.at(-1).endsWith("git-runner.js")) return counted(spawn).call(this, options);
    const result = spawn.call(this, options);
    this.send = counted(this.send);
    return result;
  };

  const trapped =
    (activity, run) =>
    async (...args) => {
      const call = { activity, programs: 0 };
      spring(activity, "before");
      try {
        call.result = await running.run(call, () => run(...args));
        return call.result;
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

if (process.argv[2] === "worker") setTraps();

// Loaded into each of abcd's programs with --require. It notes when each git that they start begins and ends.
const { ChildProcess } = require("node:child_process");
const { appendFileSync } = require("node:fs");

const { spawn } = ChildProcess.prototype;
const now = () => performance.timeOrigin + performance.now();
const PASSED_ON = ["NODE_OPTIONS", "ABCD_GIT_SPANS"].map((name) => `${name}=${process.env[name]}`);

ChildProcess.prototype.spawn = function (options) {
  const { args, envPairs } = options;
  // The runner is given almost no variables.
  if (args.at(-1).endsWith("git-runner.js")) envPairs.push(...PASSED_ON);
  // Most of such a push is the hook's own program, whose calls are noted one by one.
  const runsHook = args.includes("push") && !args.includes("core.hooksPath=/dev/null");
  const start = now();
  if (args[0] === "git" && !runsHook)
    this.once("exit", () => appendFileSync(process.env.ABCD_GIT_SPANS, `${start} ${now()}\n`));
  return spawn.call(this, options);
};

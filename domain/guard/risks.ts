import { type Arguments, type Grammar, type Invocation, invocationsIn, names, readArguments } from "./commands.ts";

/** What a command line would do that the guard may have to stop. `how` is never the agent's own text. */
export type Risk =
  | { readonly is: "hook-skip" | "force" | "identity"; readonly how: string }
  /** `to` is a branch, a pattern with `*`, or CURRENT. */
  | { readonly is: "push"; readonly to: string }
  | { readonly is: "switch"; readonly to: string };

export const CURRENT = "HEAD";

const GIT: Grammar = {
  valued: ["-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env"],
  stopsAtOperand: true,
};
const MESSAGE = ["-m", "--message", "-F", "--file"];
const SUBCOMMANDS = new Map<string, Grammar>([
  ["commit", { valued: [...MESSAGE, "-C", "-c", "-t", "--author", "--date", "--trailer"], attached: ["-S", "-u"] }],
  ["push", { valued: ["-o", "--push-option", "--repo", "--receive-pack", "--exec"] }],
  ["merge", { valued: MESSAGE }],
  ["pull", {}],
  ["rebase", { valued: ["-x", "--exec"], attached: ["-S", "-X", "-s"] }],
  ["am", { attached: ["-S"] }],
  ["config", { valued: ["-f", "--file", "--type", "--default"] }],
  ["switch", { valued: ["-c", "-C", "--create"] }],
  ["checkout", { valued: ["-b", "-B"] }],
]);

/** The setting itself, and the two includes by which abcd's push hook sets it. */
const HOOKS_PATH = /^(core\.hookspath|includeif\.gitdir:(\.\/worktrees)?\/\.path)(=|$)/i;
/** How the hook runners are told to do nothing, and how git is given core.hooksPath through the environment. */
const HOOK_SWITCHES = [
  /^HUSKY=0$/,
  /^LEFTHOOK=(0|false)$/,
  /^(HUSKY_SKIP_HOOKS|SKIP_SIMPLE_GIT_HOOKS|OVERCOMMIT_DISABLE)=(1|true)$/,
  /^LEFTHOOK_EXCLUDE=./,
  /^GIT_CONFIG_(KEY_\d+|PARAMETERS)=.*core\.hookspath/i,
];
/** pre-commit's switch has too common a name to count for any program but git. */
const GIT_HOOK_SWITCHES = [...HOOK_SWITCHES, /^SKIP=./];

const IDENTITY = /^(user|author|committer)\.(name|email)(=|$)/i;
const IDENTITY_VARIABLE = /^GIT_(AUTHOR|COMMITTER)_(NAME|EMAIL)=/;

const TEMPORARY = /^(\/var)?\/tmp\//;

export function risksIn(line: string): Risk[] {
  return invocationsIn(line).flatMap((invocation) => [
    ...switchedOffHooks(invocation),
    ...removedHooks(invocation),
    ...identityByVariable(invocation),
    ...(invocation.program === "git" ? gitRisks(invocation.args) : []),
  ]);
}

/** Whether no facts could make the guard stop this line. */
export function isPlain(line: string): boolean {
  try {
    return risksIn(line).every(({ is }) => is === "switch");
  } catch {
    return false;
  }
}

function hookSkip(isSo: boolean, how: string): Risk[] {
  return isSo ? [{ is: "hook-skip", how }] : [];
}

function identityChange(isSo: boolean, how: string): Risk[] {
  return isSo ? [{ is: "identity", how }] : [];
}

/** A test suite may need an identity of its own, so only git and the shell itself count. */
function identityByVariable({ program, variables }: Invocation): Risk[] {
  const found = ["git", ""].includes(program) ? variables.find((each) => IDENTITY_VARIABLE.test(each)) : undefined;
  return identityChange(found !== undefined, `the variable ${found?.split("=")[0]}`);
}

function switchedOffHooks({ program, args, variables }: Invocation): Risk[] {
  // `HUSKY=0 npm ci` is a common prepare step, and runs no hook.
  if (/^(npm|pnpm|yarn|bun) (ci|i|install)$/.test(`${program} ${args[0]}`)) return [];
  const switches = program === "git" ? GIT_HOOK_SWITCHES : HOOK_SWITCHES;
  const found = variables.find((variable) => switches.some((pattern) => pattern.test(variable)));
  return hookSkip(found !== undefined, `the variable ${found?.split("=")[0]}`);
}

function removedHooks({ program, args }: Invocation): Risk[] {
  const namesHooks = args.some((path) => /(^|\/)\.git\/(abcd-)?hooks(\/|$)/.test(path));
  const disables = program === "chmod" && args.some((mode) => /^([ugoa]*-[rw]*x|0?[0246][0-7]{2}$)/.test(mode));
  const removes = ["rm", "mv", "unlink"].includes(program);
  return hookSkip(namesHooks && (removes || disables), "removing or disabling a hook's file");
}

function gitRisks(words: readonly string[]): Risk[] {
  const { options, operands } = readArguments(words, GIT);
  const [subcommand = "", ...rest] = operands;
  const grammar = SUBCOMMANDS.get(subcommand);
  const movesHooks = options.some(({ value = "" }) => HOOKS_PATH.test(value));
  const risks = [
    ...hookSkip(movesHooks, "setting core.hooksPath"),
    ...identityChange(
      options.some(({ value = "" }) => IDENTITY.test(value)),
      "`git -c`",
    ),
    // With `--`, checkout restores files and stays on the branch.
    ...(grammar && !(subcommand === "checkout" && rest.slice(0, -1).includes("--"))
      ? subcommandRisks(subcommand, readArguments(rest, grammar))
      : []),
  ];
  // A fixture that the agent builds in a temporary folder needs an identity.
  const isElsewhere = options.some(({ name, value = "" }) => name === "-C" && TEMPORARY.test(value));
  return risks.filter(({ is }) => is !== "identity" || !isElsewhere);
}

function subcommandRisks(subcommand: string, args: Arguments): Risk[] {
  const { options, operands } = args;
  if (subcommand === "config")
    return [
      ...hookSkip(changes(args, HOOKS_PATH, "core"), "changing core.hooksPath"),
      ...identityChange(changes(args, IDENTITY, "user"), "`git config`"),
    ];
  if (subcommand === "switch" || subcommand === "checkout") {
    const to = options.find(({ value }) => value)?.value ?? (operands.length === 1 ? operands[0] : undefined);
    return to ? [{ is: "switch", to }] : [];
  }
  const executed = options.filter(({ name }) => subcommand === "rebase" && (name === "-x" || names(name, "--exec")));
  return [
    ...hookSkip(has(args, "--no-verify"), "--no-verify"),
    ...hookSkip(["commit", "am"].includes(subcommand) && has(args, "-n"), "-n, which means --no-verify"),
    ...identityChange(subcommand === "commit" && has(args, "--author"), "--author"),
    ...(subcommand === "push" ? pushRisks(args) : []),
    ...executed.flatMap(({ value = "" }) => risksIn(value)),
  ];
}

function has({ options }: Arguments, option: string): boolean {
  return options.some(({ name }) => names(name, option));
}

function changes(args: Arguments, setting: RegExp, section: string): boolean {
  const { operands } = args;
  const does = (action: string): boolean => has(args, `--${action}`) || operands[0] === action;
  if (does("remove-section") || does("rename-section")) return operands.some((word) => word.toLowerCase() === section);
  const at = operands.findIndex((word) => setting.test(word));
  if (at === -1 || does("get") || does("get-all") || does("get-regexp")) return false;
  return at < operands.length - 1 || does("unset") || does("unset-all");
}

function pushRisks(args: Arguments): Risk[] {
  const refspecs = args.operands.slice(1);
  const how =
    ["-f", "--force", "--force-with-lease", "--mirror"].find((option) => has(args, option)) ??
    (refspecs.some((refspec) => refspec.startsWith("+")) ? "a refspec that starts with +" : undefined);
  if (how) return [{ is: "force", how }];
  if (has(args, "--all") || has(args, "--branches")) return [{ is: "push", to: "*" }];
  if (refspecs.length === 0) return has(args, "--tags") ? [] : [{ is: "push", to: CURRENT }];
  return refspecs.map((refspec) => ({ is: "push", to: destinationOf(refspec) }));
}

function destinationOf(refspec: string): string {
  if (refspec === ":") return "*";
  const name = refspec.slice(refspec.lastIndexOf(":") + 1).replace(/^(refs\/)?heads\//, "");
  const isCurrent = name === "@" || /^[$`].*git .*(--show-current|--abbrev-ref HEAD)/.test(name);
  return isCurrent ? CURRENT : name;
}

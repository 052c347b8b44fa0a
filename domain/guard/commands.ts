import { type Command, forEachChild, parse, type SyntaxNode } from "unbash";

/** One program that a command line would start, with its quotes removed and its wrappers peeled off. */
export interface Invocation {
  /** Without its folder. Empty where the command only sets variables. */
  readonly program: string;
  /** It is named by its path, and not looked for on PATH. */
  readonly hasPath?: boolean;
  readonly args: readonly string[];
  /** `NAME=value`, for each variable that the line sets for it. */
  readonly variables: readonly string[];
}

/** Programs that run their operands as a command, each with its options that take a value. */
const WRAPPERS = new Map<string, readonly string[]>([
  ["env", ["-u", "--unset", "-C", "--chdir", "-S", "--split-string"]],
  ["sudo", ["-u", "--user", "-g", "--group", "-D", "--chdir"]],
  ["runuser", ["-u", "--user", "-g", "--group"]],
  ["timeout", ["-s", "--signal", "-k", "--kill-after"]],
  ["xargs", ["-n", "-I", "-L", "-P", "-d", "-a"]],
  ["nice", ["-n", "--adjustment"]],
  ["stdbuf", ["-i", "-o", "-e"]],
  ["time", ["-f", "-o"]],
  ["exec", ["-a"]],
  ["command", []],
  ["nohup", []],
  ["setsid", []],
]);
const SHELLS = ["sh", "bash", "dash", "zsh", "ksh"];
const DECLARATIONS = ["export", "declare", "typeset"];
const ASSIGNMENT = /^[A-Za-z_]\w*=/;

/** Everything that a shell would run for this line, in order. Words that are only data, such as a message, stay arguments. */
export function invocationsIn(line: string, variables: readonly string[] = []): Invocation[] {
  const found: Invocation[] = [];
  const visit = (node: SyntaxNode): void => {
    forEachChild(node, visit);
    if (node.type === "Command") found.push(...unwrap(wordsOf(node), variables, inputOf(node)));
  };
  visit(parse(line));
  return found;
}

function wordsOf({ prefix, name, args }: Command): string[] {
  return [...prefix, ...(name ? [name] : []), ...args].flatMap((node) => {
    if (node.type === "Word") return [node.value];
    return node.type === "Assignment" ? [`${node.name}=${node.value.type === "Word" ? node.value.value : ""}`] : [];
  });
}

function inputOf({ redirects }: Command): string {
  const input = redirects.findLast(({ type }) => type !== "Redirect");
  return input?.type === "HereDoc" ? input.body.text : (input?.target?.value ?? "");
}

function unwrap(words: readonly string[], inherited: readonly string[], input: string): Invocation[] {
  const start = words.findIndex((word) => !ASSIGNMENT.test(word));
  if (start === -1) return [{ program: "", args: [], variables: [...inherited, ...words] }];
  const variables = [...inherited, ...words.slice(0, start)];
  const [path = "", ...args] = words.slice(start);
  const program = path.slice(path.lastIndexOf("/") + 1);

  if (DECLARATIONS.includes(program)) return [{ program: "", args: [], variables: [...variables, ...args] }];
  const line = lineRunBy(program, args, input);
  if (line !== undefined) return invocationsIn(line, variables);
  const wrapped = commandRunBy(program, args);
  return wrapped ? unwrap(wrapped, variables, input) : [{ program, hasPath: program !== path, args, variables }];
}

function lineRunBy(program: string, args: readonly string[], input: string): string | undefined {
  if (program === "eval") return args.join(" ");
  if (program === "su" || program === "runuser") {
    const { options } = readArguments(args, { valued: ["-c", "--command"] });
    return options.find(({ name }) => name === "-c" || names(name, "--command"))?.value;
  }
  if (!SHELLS.includes(program)) return undefined;
  const { options, operands } = readArguments(args, { valued: ["-o", "-O"], stopsAtOperand: true });
  if (options.some(({ name }) => name === "-c")) return operands[0];
  return operands.length === 0 ? input : undefined;
}

function commandRunBy(program: string, args: readonly string[]): readonly string[] | undefined {
  if (program === "node" && args[1] === "as-user") return commandRunBy("abcd", args.slice(1));
  if (program === "abcd" && args[0] === "as-user")
    return readArguments(args.slice(1), { stopsAtOperand: true }).operands;
  const valued = WRAPPERS.get(program);
  if (!valued) return undefined;
  const { options, operands } = readArguments(args, { valued, stopsAtOperand: true });
  const split = options.find(({ name }) => program === "env" && (name === "-S" || names(name, "--split-string")));
  if (split) return ["eval", split.value ?? "", ...operands];
  // The first operand of timeout is its duration.
  return program === "timeout" ? operands.slice(1) : operands;
}

interface Option {
  /** As typed, without its value: `-n`, or `--no-veri`. */
  readonly name: string;
  readonly value?: string;
}

export interface Arguments {
  readonly options: readonly Option[];
  readonly operands: readonly string[];
}

export interface Grammar {
  /** The options that take a value, attached or as the next word. */
  readonly valued?: readonly string[];
  /** Short options whose value, if they have one, is attached. */
  readonly attached?: readonly string[];
  /** The first operand ends the options, as for a program that runs another. */
  readonly stopsAtOperand?: true;
}

/** Whether `typed` names the option. git and GNU programs take any start of a long one. */
export function names(typed: string, option: string): boolean {
  return typed === option || (/^--./.test(typed) && option.startsWith(typed));
}

/** Splits another program's arguments as getopt would. Node's parseArgs knows no abbreviations and no optional values. */
export function readArguments(words: readonly string[], grammar: Grammar): Arguments {
  const { valued = [], attached = [], stopsAtOperand } = grammar;
  const options: Option[] = [];
  const operands: string[] = [];
  const rest = [...words];
  for (let word = rest.shift(); word !== undefined && word !== "--"; word = rest.shift()) {
    if (word.startsWith("--")) {
      const [name = "", ...value] = word.split("=");
      const takesNext = value.length === 0 && valued.some((option) => names(name, option));
      options.push({ name, value: takesNext ? rest.shift() : value.join("=") });
    } else if (word.startsWith("-")) {
      const cluster = [...word.slice(1)].map((letter) => `-${letter}`);
      const at = cluster.findIndex((name) => valued.includes(name) || attached.includes(name));
      options.push(...(at === -1 ? cluster : cluster.slice(0, at)).map((name) => ({ name })));
      const name = cluster[at];
      if (name) options.push({ name, value: word.slice(at + 2) || (valued.includes(name) ? rest.shift() : "") });
    } else {
      operands.push(word);
      if (stopsAtOperand) break;
    }
  }
  return { options, operands: [...operands, ...rest] };
}

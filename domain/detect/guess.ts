import type { RootFiles } from "../scaffold/root-files.ts";

/** The quickest first, and a build before the tests that may need it. */
export const KINDS = ["format", "lint", "vet", "typecheck", "check", "build", "test"] as const;
export type Kind = (typeof KINDS)[number];

/** A command that may be one of the project's checks. Of several of one kind, the first that passes is taken. */
export interface Guess {
  readonly kind: Kind;
  readonly run: string;
  /** In place of the kind. */
  readonly name?: string;
}

/** One way to install a project's dependencies, and the checks that can run after it. */
export interface Setup {
  readonly prepare?: string;
  readonly guesses: readonly Guess[];
}

export interface Ecosystem {
  readonly name: string;
  /** The best first. */
  readonly setups: readonly Setup[];
}

/** What guesses are made from. */
export interface Clues {
  /** What git tracks at the root. */
  readonly files: RootFiles;
  /** The plain commands that the CI runs on a change, in order. */
  readonly steps: readonly string[];
  /** Whether the CI's files have these words anywhere. */
  readonly mentions: (words: RegExp) => boolean;
  readonly isInstalled: (program: string) => boolean;
}

const NAMES: Readonly<Record<Kind, RegExp>> = {
  format: /^(?:(?:format|fmt|prettier)[:_-]check|check[:_-](?:format|fmt))$/,
  lint: /^(?:lint|style|eslint|flake8|ruff|clippy|pre-commit|lint[:_-]check|check[:_-]lint)$/,
  vet: /^vet$/,
  typecheck: /^(?:types?|typing|mypy|tsc|(?:types?|typescript|ts)[:_-]?check|(?:check|test|lint)[:_-]types?)$/,
  check: /^(?:check|validate)$/,
  build: /^build$/,
  test: /^(?:tests?|unit|tests?[:_-](?:only|unit|ci|run|all)|unit[:_-]?tests?|ci[:_-]test)$/,
};

/** The checks among a project's named tasks. One that has its kind's own name comes first. */
export function namedChecks(names: readonly string[], command: (name: string) => string): Guess[] {
  return KINDS.flatMap((kind) =>
    names
      .filter((name) => NAMES[kind].test(name))
      .sort((a, b) => Number(b === kind) - Number(a === kind))
      .map((name) => ({ kind, name: name.replace(/[:_]/g, "-"), run: command(name) })),
  );
}

export type Patterns = Partial<Record<Kind, RegExp>>;

/** The CI's first step of each kind. Later ones tend to be variations that check less. */
export function stepsLike(steps: readonly string[], patterns: Patterns): Guess[] {
  return KINDS.flatMap((kind) => {
    const run = steps.find((step) => patterns[kind]?.test(step));
    return run ? [{ kind, run }] : [];
  });
}

/** Commands of ours, for where the project's own words give none that passes. */
export function usual(commands: Partial<Record<Kind, string | false>>): Guess[] {
  return KINDS.flatMap((kind) => (commands[kind] ? [{ kind, run: commands[kind] }] : []));
}

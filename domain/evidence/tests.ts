import type { Config, Gate } from "../config.ts";
import { foldPath } from "../path-folding.ts";
import { matcher } from "../tooling.ts";

// Which files are tests, and which gates run them, where the configuration does not say.

const SCRIPT = "{js,jsx,cjs,mjs,ts,tsx,cts,mts}";
const USUAL_TESTS = [
  "**/{test,tests,e2e,testdata,__tests__,__mocks__,__snapshots__,__fixtures__}/**",
  `**/spec/**/*.{rb,${SCRIPT.slice(1, -1)}}`,
  `**/{test-*,*.test,*.tests,*.test-d,*.spec,*-spec,*-test,*_test,*.cy}.${SCRIPT}`,
  `{,src/,lib/,packages/*/}test.${SCRIPT}`,
  "**/{test_*,*_test,tests,conftest}.py",
  "testing/**/*.py",
  "**/*_{test,spec}.{go,rb,exs,dart,c,cc,cpp}",
  "**/{tests,*_test,*_tests}.rs",
  "**/src/{it,*test,testfixtures}/{java,kotlin,groovy,scala,resources}/**",
];
/** A package of the product may be called `test` too. */
const NEVER_TESTS = [
  ".abcd/**",
  "**/src/main/{java,kotlin,groovy,scala,resources}/**",
  "**/{node_modules,vendor}/**",
  "**/readme{,.*}",
];

export function testFileMatcher({ testFiles }: Pick<Config, "testFiles">): (path: string) => boolean {
  const [isListed, isNever] = [matcher(testFiles ?? USUAL_TESTS), matcher(testFiles ? [] : NEVER_TESTS)];
  return (path) => isListed(foldPath(path)) && !isNever(foldPath(path));
}

const MENTIONS_TESTS = /(?<![a-z-]|-D|skip)(?:tests?|specs?|tox|nox)(?![a-z/])|\bgradlew? .*\b(?:check|build)\b/i;
/** These run tests, whatever else the command says. */
const RUNS_TESTS =
  /(?<![\w-])(?:rspec|pytest|unittest|nextest|gotestsum|ctest|phpunit|jest|vitest|mocha|ava|tap|uvu|karma|(?:go|cargo) test|(?:make|just|gradlew?|mvnw?) (?:.* )?test|mvnw? (?!.*-DskipTests).*\b(?:verify|package|install)|--test)(?![\w/-])/i;
const ONLY_READS =
  /lint|\b(?:fmt|gofmt|format|style|prettier|biome|ruff|black|isort|flake8|mypy|pyright|tsc|types?|typecheck|typing|vet|clippy|staticcheck|spotless|checkstyle|pre-commit|audit|docs?|spell)\b/i;
const ONLY_BUILDS = /\b(?:build|compile|compileall|generate|codegen)\b/i;

/** A gate that only lints or builds is none, and neither is one that its setting rules out. One such as `make` or `./ci.sh` may be. */
export function testGates(gates: readonly Gate[]): Gate[] {
  const declared = gates.filter(({ tests }) => tests);
  if (declared.length > 0) return declared;
  const runsTests = ({ name, run }: Gate): boolean =>
    [name, ...run.split(/&&|;|\n/)].some(
      (words) => RUNS_TESTS.test(words) || (MENTIONS_TESTS.test(words) && !ONLY_READS.test(words)),
    );
  const saysNothing = ({ name, run }: Gate): boolean =>
    !ONLY_READS.test(`${name} ${run}`) && !ONLY_BUILDS.test(`${name} ${run}`);
  return gates.filter((gate) => gate.tests === undefined && (runsTests(gate) || saysNothing(gate)));
}

/** A line by which Rust compiles a file of tests. The base lacks it, and so would never run that file. */
export function declaresTestModule(line: string): boolean {
  return /^\s*(?:#\[cfg\(test\)\]\s*)?(?:pub(?:\(\w+\))? )?mod (?:\w+_)?tests?;/.test(line);
}

/** The line at which tests begin inside a source file, as Rust's do. Undefined where it has none. */
export function inlineTestsStart(text: string): number | undefined {
  const index = text.search(
    /^[ \t]*(?:#\[cfg\((?:all\()?test\b.*\]\s*(?:#\[.*\]\s*)*(?:pub(?:\(\w+\))? )?mod \w+\s*\{|#\[(?:\w+::)*test\b|if \(import\.meta\.vitest\))/m,
  );
  return index < 0 ? undefined : text.slice(0, index).split("\n").length;
}

export function mayHoldInlineTests(path: string): boolean {
  return /\.(?:rs|[cm]?[jt]sx?)$/.test(path);
}

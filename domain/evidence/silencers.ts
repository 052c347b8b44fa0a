/** A line that a change adds or removes. `line` counts in the file that has it. */
export interface ChangedLine {
  readonly path: string;
  readonly line: number;
  readonly text: string;
  readonly isAdded: boolean;
}

const SKIPS = [
  /\b(?:it|test|describe|suite|context|t|this)(?:\.\w+)?\.(?:skip|skipIf|only|todo|fixme|failing|fails)\b/,
  /\b(?:x(?:it|test|describe)|f(?:it|describe))\(\s*["'`]/,
  /\b(?:skip|todo|only):\s*(?:true|["'`])/,
  /\bpytest\.(?:mark\.)?(?:skip|skipif|xfail|importorskip)\b|@(?:unittest\.)?(?:skip(?:If|Unless)?|expectedFailure)\b|\.skipTest\(|\bSkipTest\b/,
  /\b\w+\.Skip(?:f|Now)?\(|^\/\/go:build ignore/,
  /@(?:[\w.]+\.)?(?:Disabled|Ignore)\b|\benabled\s*=\s*false\b/,
];
/** Rust's tests may be in any file. */
const IGNORES = /#\[ignore\b/;
const SUPPRESSIONS =
  /\b(?:eslint|oxlint|tslint|stylelint)-disable|\bbiome-ignore|\bdeno-lint-ignore|@ts-(?:ignore|expect-error|nocheck)|#\s*(?:(?:ruff|flake8): ?)?noqa\b|#\s*(?:type|pyright|ty|mypy): ?ignore|#\s*pylint: ?disable|#\s*nosec\b|\/\/\s*(?:nolint\b|lint:(?:file-)?ignore|#nosec)|#!?\[(?:allow|expect)\(|@Suppress(?:Warnings|FBWarnings)?\(|\bNO(?:SONAR|PMD|LINT)|\brubocop:disable|\bshellcheck disable/;
const PROSE = /\.(?:md|mdx|rst|txt|adoc)$/i;

/** Where a change newly skips a test, and where it newly silences a check. One that has only moved or been reworded is not new. */
export function findSilencers(
  lines: readonly ChangedLine[],
  isTest: (path: string) => boolean,
): { skipped: string[]; suppressions: string[] } {
  const code = lines.filter(({ path }) => !PROSE.test(path) && !path.startsWith(".abcd/"));
  const skips = ({ path, text }: ChangedLine): boolean =>
    IGNORES.test(text) || (SKIPS.some((pattern) => pattern.test(text)) && isTest(path));
  return {
    skipped: gained(code.filter(skips)),
    suppressions: gained(code.filter(({ text }) => SUPPRESSIONS.test(text))),
  };
}

function gained(marked: readonly ChangedLine[]): string[] {
  const removed = new Set(marked.flatMap(({ text, isAdded }) => (isAdded ? [] : [text.trim()])));
  const balance = new Map<string, number>();
  for (const { path, isAdded } of marked) balance.set(path, (balance.get(path) ?? 0) + (isAdded ? 1 : -1));
  return marked.flatMap(({ path, line, text, isAdded }) =>
    isAdded && (balance.get(path) ?? 0) > 0 && !removed.has(text.trim()) ? [`${path}:${line}`] : [],
  );
}

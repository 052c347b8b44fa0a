import { parsed } from "./ci.ts";
import { type Clues, type Guess, namedChecks, stepsLike, usual } from "./guess.ts";

/** The checks that a project names for all of its languages at once. */
export function taskRunnerChecks({ files, steps, isInstalled }: Clues): Guess[] {
  const first = (...names: string[]): string => names.map((name) => files.get(name)).find(Boolean) ?? "";
  const rules = [...first("GNUmakefile", "makefile", "Makefile").matchAll(/^([^\s#:=][^#:=\n]*)::?(?![:=])/gm)];
  const recipes = [
    ...first("justfile", "Justfile", ".justfile").matchAll(/^@?([\w-]+)(?: +(?:\*\w+|\w+=\S+))* *:(?!=)/gm),
  ];
  const tasks = {
    make: rules.flatMap(([, names = ""]) => names.split(/\s+/)),
    just: recipes.map(([, name = ""]) => name),
    task: Object.keys(Object(Reflect.get(parsed(first("Taskfile.yml", "Taskfile.yaml")) ?? {}, "tasks"))),
  };
  const named = Object.entries(tasks).flatMap(([runner, names]) =>
    runner === "make" || isInstalled(runner) ? namedChecks([...new Set(names)], (name) => `${runner} ${name}`) : [],
  );
  const script = (names: string): RegExp =>
    new RegExp(`^(?:(?:ba)?sh )?(?:\\./)?(?:scripts?|ci|bin|hack)/(?:${names})(?:\\.sh)?$`);
  return [
    // A task that builds may make an image or a release.
    ...named.filter(({ kind }) => kind !== "build"),
    ...stepsLike(steps, { lint: script("lint"), check: script("check"), test: script("(?:run[-_])?tests?|cibuild") }),
  ];
}

const CHECKS = /(?:^|[\s/_:-])(?:(?:run|unit|c|py)?tests?|r?spec|check|verify|ci)(?:$|[\s._:-])/;
const DOES_MORE =
  /^(?:test|echo|sudo|docker|git|curl|wget|mkdir|cp|rm|chmod|cat|ls|npm ci)\b|install|deploy|publish|release|upload|push|codecov|coveralls|bench/;
const MOST_STEPS = 3;

/** pre-commit in any language, and the CI's steps whose words say that they check. */
export function lastResorts({ files, steps, isInstalled }: Clues): Guess[] {
  const checks = [...new Set(steps)].filter((step) => CHECKS.test(step) && !DOES_MORE.test(step));
  return [
    ...usual({
      lint: files.has(".pre-commit-config.yaml") && isInstalled("pre-commit") && "pre-commit run --all-files",
    }),
    ...checks.slice(0, MOST_STEPS).map((run) => ({ kind: "test" as const, run })),
  ];
}

import { parsed } from "./ci.ts";
import { type Clues, type Guess, namedChecks, stepsLike } from "./guess.ts";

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

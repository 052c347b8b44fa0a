import { parse as parseToml } from "smol-toml";
import * as z from "zod";
import { refusal } from "../refusal.ts";
import { shellWord } from "../text.ts";
import { type Clues, type Ecosystem, type Guess, namedChecks, type Setup, stepsLike, usual } from "./guess.ts";

const Table = z.record(z.string(), z.unknown()).catch({});
const PyProject = z.object({
  tool: Table,
  project: z
    .object({ dependencies: z.array(z.string()).catch([]), "optional-dependencies": Table })
    .optional()
    .catch(undefined),
  "dependency-groups": z.record(z.string(), z.array(z.unknown())).catch({}),
});
type PyProject = z.infer<typeof PyProject>;
const ToxTable = z.object({ env: Table, legacy_tox_ini: z.string().catch("") });
const PoetryGroups = z.object({
  group: z.record(z.string(), z.object({ dependencies: Table })).catch({}),
  "dev-dependencies": Table,
});

const REQUIREMENTS = /^(?:(?:dev|test)[-_])?requirements(?:[-_](?:dev|tests?))?\.txt$/;
const PROJECTS = ["pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini"];
const FOR_CHECKS = /^(?:dev|develop(?:ment)?|tests?|testing|typing|lint)$/;
const RUNNER = /^(?:(?:uv|poetry|pdm) run(?: --[\w-]+)*|python3? -m) /;
const STEPS = {
  format: /^(?:ruff format|black) (?:.* )?--check\b/,
  lint: /^(?:ruff check|flake8)\b(?!.*--(?:fix|exit-zero))/,
  typecheck: /^mypy\b/,
  test: /^pytest\b(?!.* -[km] )/,
};

export function python(clues: Clues): Ecosystem | undefined {
  const { files, isInstalled } = clues;
  const requirements = [...files.keys()].filter((name) => REQUIREMENTS.test(name)).sort();
  if (requirements.length === 0 && !PROJECTS.some((name) => files.has(name))) return undefined;
  const pyProject = readPyProject(files.get("pyproject.toml") ?? "");
  const { tool, project } = pyProject;
  const checks = checksOf(clues, pyProject, requirements);
  const programOf = ({ run }: Guess): string => run.split(" ")[0] ?? "";
  const extras = Object.keys(project?.["optional-dependencies"] ?? {}).filter((name) => FOR_CHECKS.test(name));

  /** A lock file says which tools the project installs. Any other is the person's own, if they have it. */
  const locked = (lock: string, prepare: string, runner: string): Setup[] => {
    if (!files.has(lock) || !isInstalled(prepare.split(" ")[0] ?? "")) return [];
    const guesses = checks.flatMap((guess) => {
      const program = programOf(guess);
      if (files.get(lock)?.includes(`name = "${program}"`)) return [{ ...guess, run: `${runner} ${guess.run}` }];
      if (guess.kind === "test" && program === "pytest") return [{ ...guess, run: `${runner} python -m unittest` }];
      return isInstalled(program) ? [guess] : [];
    });
    return [{ prepare, guesses }];
  };

  const isPackage = project || "poetry" in tool || files.has("setup.py");
  const packages = new Set([
    ...requirements.map((name) => `-r ${name}`),
    ...(isPackage ? [extras.length > 0 ? `-e '.[${extras}]'` : "-e ."] : []),
    ...groupPackages(pyProject).map(shellWord),
    ...checks.map(programOf),
  ]);
  if (packages.size === 0) return undefined;
  // flake8, by itself or under tox, reads all of .venv and passes over .tox.
  const venv = checks.some((guess) => ["tox", "flake8"].includes(programOf(guess))) ? ".tox/abcd" : ".venv";
  // The environment ignores itself, so that an agent does not commit it.
  const install = (names: readonly string[]): string =>
    `python3 -m venv ${venv} && echo '*' > ${venv}/.gitignore && ${venv}/bin/pip install ${names.join(" ")}`;
  // An application may list its dependencies, and be no package that pip can build.
  const needed = [
    ...[...packages].filter((name) => !name.startsWith("-e ")),
    ...(project?.dependencies ?? []).map(shellWord),
  ];
  const own = checks.filter((guess) => isInstalled(programOf(guess)));
  const inVenv = (guess: Guess): Guess => ({
    ...guess,
    run: `${venv}/bin/python -m ${guess.run.replace(/^pre-commit/, "pre_commit")}`,
  });
  const groups = Object.keys(pyProject["dependency-groups"]).filter((name) => name !== "dev" && FOR_CHECKS.test(name));
  const wanted = [...extras.map((name) => ` --extra ${name}`), ...groups.map((name) => ` --group ${name}`)].join("");
  return {
    name: "python",
    setups: [
      ...locked("uv.lock", `uv sync --locked${wanted}`, "uv run"),
      ...locked("poetry.lock", ["poetry install", ...extras].join(" --extras "), "poetry run"),
      { prepare: install([...packages]), guesses: checks.map(inVenv) },
      ...(isPackage && needed.length > 0 ? [{ prepare: install(needed), guesses: checks.map(inVenv) }] : []),
      ...(own.length > 0 ? [{ guesses: own }] : []),
    ],
  };
}

/** Each starts with the name of a program, which is also its package's. */
function checksOf({ files, steps }: Clues, { tool }: PyProject, requirements: readonly string[]): Guess[] {
  const text = (...names: string[]): string => names.map((name) => files.get(name) ?? "").join("\n");
  const has = (...names: string[]): boolean => names.some((name) => files.has(name));
  const tox = ToxTable.safeParse(tool.tox).data;
  const toxIni = `${text("tox.ini")}\n${tox?.legacy_tox_ini ?? ""}`;
  const toxNames = [
    ...Object.keys(tox?.env ?? {}),
    ...[...toxIni.matchAll(/^\s*\[testenv:([\w-]+)\]/gm)].map(([, name = ""]) => name),
  ];
  const hasToxTests = /^\s*\[testenv\]/m.test(toxIni) || Reflect.has(Object(tool.tox), "env_run_base");
  const mypyIni = text("mypy.ini", ".mypy.ini") + (/^\[mypy\][^[]*/m.exec(text("setup.cfg"))?.[0] ?? "");
  const mypyHasFiles = ["files", "packages", "modules"].some(
    (key) => Reflect.has(Object(tool.mypy), key) || new RegExp(`^${key}\\s*=`, "m").test(mypyIni),
  );
  // pytest runs unittest's tests too.
  const hasTests =
    text(...requirements, ...PROJECTS).includes("pytest") ||
    [...files.keys()].some((name) => /^(?:tests?|conftest\.py|test_.*\.py)$/.test(name));
  return [
    ...namedChecks(toxNames, (name) => `tox -e ${name}`).filter(({ kind }) => kind !== "build"),
    ...usual({
      lint: has(".pre-commit-config.yaml") && "pre-commit run --all-files",
      test: hasToxTests && "tox -e py",
    }),
    ...stepsLike(
      steps.map((step) => step.replace(RUNNER, "")),
      STEPS,
    ),
    ...usual({
      lint: ("ruff" in tool || has("ruff.toml", ".ruff.toml")) && "ruff check --no-fix",
      typecheck: ("mypy" in tool || mypyIni.trim() !== "") && (mypyHasFiles ? "mypy" : "mypy ."),
      test: hasTests && "pytest",
    }),
  ];
}

/** What the project's checks need, from the lists that only newer installers read. */
function groupPackages({ tool, "dependency-groups": groups }: PyProject): string[] {
  const names = new Set(Object.keys(groups).filter((name) => FOR_CHECKS.test(name)));
  const packages: string[] = [];
  for (const name of names)
    for (const entry of groups[name] ?? [])
      if (typeof entry === "string") packages.push(entry);
      else names.add(String(Reflect.get(Object(entry), "include-group")));
  const poetry = PoetryGroups.safeParse(tool.poetry).data;
  const tables = Object.entries(poetry?.group ?? {}).flatMap(([name, group]) =>
    FOR_CHECKS.test(name) ? [group.dependencies] : [],
  );
  return [...packages, ...[...tables, poetry?.["dev-dependencies"] ?? {}].flatMap(Object.keys)];
}

function readPyProject(text: string): PyProject {
  try {
    return PyProject.parse(parseToml(text));
  } catch (error) {
    throw refusal("project-file-unreadable", { file: "pyproject.toml" }, (error as Error).message);
  }
}

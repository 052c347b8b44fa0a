import { parse as parseToml } from "smol-toml";
import * as z from "zod";
import { type NamedGate, withDistinctNames } from "./gate-names.ts";
import { refusal } from "./refusal.ts";
import { packageManifest, type RootFiles } from "./scaffold/root-files.ts";

interface DetectedGates {
  readonly prepare: string | undefined;
  readonly gates: readonly NamedGate[];
}

interface Ecosystem {
  readonly name: string;
  readonly prepare?: string;
  /** Command lines by gate name, the quickest first. */
  readonly gates: Readonly<Record<string, string | false>>;
}

/** The checks of the projects at a repository's root. A Make target stands in for the gates that have its name. */
export function detectGates(files: RootFiles): DetectedGates {
  const ecosystems = [javaScript, go, cargo, python].flatMap((detect) => detect(files) ?? []);
  const targets = makeTargets(files);
  const found = ecosystems.flatMap((ecosystem) =>
    Object.entries(ecosystem.gates).flatMap(([name, run]) =>
      run && !targets.includes(name) ? [{ name: ecosystems.length > 1 ? `${ecosystem.name}-${name}` : name, run }] : [],
    ),
  );
  const gates = withDistinctNames([...found, ...targets.map((name) => ({ name, run: `make ${name}` }))]);
  return { prepare: ecosystems.flatMap(({ prepare }) => prepare ?? []).join(" && ") || undefined, gates };
}

function makeTargets(files: RootFiles): string[] {
  const text = files.get("GNUmakefile") ?? files.get("makefile") ?? files.get("Makefile") ?? "";
  const rules = [...text.matchAll(/^([^\s#:=][^#:=\n]*)::?(?![:=])/gm)];
  const targets = rules.flatMap(([, names = ""]) => names.split(/\s+/));
  return ["lint", "vet", "typecheck", "check", "test"].filter((name) => targets.includes(name));
}

// biome-ignore format: a kind of check to a line
const SCRIPTS = [
  "format:check", "format-check", "check:format", "check-format", "fmt:check", "prettier:check", "format", "prettier",
  "lint", "typecheck", "type-check", "check-types", "check", "build", "test",
];
/** npm's placeholder, a script that changes the files, and one that never ends. */
const IS_NO_CHECK = /no test specified|--(?:fix|write|watch|watchAll)(?![\w=-])/;
const LOCK_FILES = {
  pnpm: ["pnpm-lock.yaml"],
  yarn: ["yarn.lock"],
  bun: ["bun.lock", "bun.lockb"],
  npm: ["package-lock.json", "npm-shrinkwrap.json"],
};

function javaScript(files: RootFiles): Ecosystem | undefined {
  const manifest = packageManifest(files);
  if (!manifest) return undefined;
  const locked = Object.entries(LOCK_FILES).flatMap(([tool, locks]) =>
    locks.some((lock) => files.has(lock)) ? [tool] : [],
  );
  const declared = Object.keys(LOCK_FILES).find((tool) => manifest.packageManager.startsWith(`${tool}@`));
  const tool = declared ?? locked[0] ?? "npm";
  const scripts = SCRIPTS.filter((name) => {
    const script = manifest.scripts[name]?.trim();
    const onlyFormats = ["format", "prettier"].includes(name) && !script?.includes("--check");
    return script && !IS_NO_CHECK.test(script) && !onlyFormats;
  });
  // `bun test` is bun's own runner, not the script.
  const command = (name: string): string =>
    name === "test" && tool !== "bun" ? `${tool} test` : `${tool} run ${name}`;
  const unlocked = tool === "npm" ? "npm install --no-package-lock" : `${tool} install`;
  return {
    name: tool,
    prepare: locked.includes(tool) ? lockedInstall(tool, files) : manifest.packages.length > 0 ? unlocked : undefined,
    gates: Object.fromEntries(scripts.map((name) => [name.replace(":", "-"), command(name)])),
  };
}

function lockedInstall(tool: string, files: RootFiles): string {
  if (tool === "npm") return "npm ci";
  const isModernYarn = tool === "yarn" && /^__metadata:/m.test(files.get("yarn.lock") ?? "");
  return `${tool} install ${isModernYarn ? "--immutable" : "--frozen-lockfile"}`;
}

function go(files: RootFiles): Ecosystem | undefined {
  return files.has("go.mod") ? { name: "go", gates: { vet: "go vet ./...", test: "go test ./..." } } : undefined;
}

function cargo(files: RootFiles): Ecosystem | undefined {
  if (!files.has("Cargo.toml")) return undefined;
  const scope = `--workspace${files.has("Cargo.lock") ? " --locked" : ""}`;
  const isSetUp = (tool: string): boolean => files.has(`${tool}.toml`) || files.has(`.${tool}.toml`);
  return {
    name: "cargo",
    gates: {
      format: isSetUp("rustfmt") && "cargo fmt --all --check",
      lint: isSetUp("clippy") && `cargo clippy ${scope}`,
      test: `cargo test ${scope}`,
    },
  };
}

const Table = z.record(z.string(), z.unknown()).catch({});
const PyProject = z.object({
  tool: Table,
  project: z.object({ "optional-dependencies": Table }).optional().catch(undefined),
});
const REQUIREMENTS = /^(?:(?:dev|test)[-_])?requirements(?:[-_](?:dev|tests?))?\.txt$/;
const PYTHON_PROJECTS = ["pyproject.toml", "setup.py", "setup.cfg", "pytest.ini", "tox.ini"];

function python(files: RootFiles): Ecosystem | undefined {
  const requirements = [...files.keys()].filter((name) => REQUIREMENTS.test(name)).sort();
  const manifests = [...requirements, ...PYTHON_PROJECTS.filter((name) => files.has(name))];
  if (manifests.length === 0) return undefined;
  const { tool, project } = readPyProject(files.get("pyproject.toml") ?? "");
  const has = (...names: string[]): boolean => names.some((name) => files.has(name));
  const uses = {
    ruff: "ruff" in tool || has("ruff.toml", ".ruff.toml"),
    mypy: "mypy" in tool || has("mypy.ini", ".mypy.ini"),
    // pytest runs unittest's tests too.
    pytest:
      manifests.some((name) => files.get(name)?.includes("pytest")) ||
      [...files.keys()].some((name) => /^(?:tests?|conftest\.py|test_.*\.py)$/.test(name)),
  };
  const extras = Object.keys(project?.["optional-dependencies"] ?? {}).filter((name) => /^(?:dev|tests?)$/.test(name));
  const packages = [
    ...requirements.map((name) => `-r ${name}`),
    ...(project || "poetry" in tool || has("setup.py") ? [extras.length > 0 ? `-e '.[${extras}]'` : "-e ."] : []),
    ...Object.entries(uses).flatMap(([name, isUsed]) => (isUsed ? [name] : [])),
  ];
  if (packages.length === 0) return undefined;
  // The environment ignores itself, so that an agent does not commit it.
  const withPip = `python3 -m venv .venv && echo '*' > .venv/.gitignore && .venv/bin/pip install ${packages.join(" ")}`;
  const [prepare, runner] = has("uv.lock")
    ? [["uv sync --locked", ...extras].join(" --extra "), "uv run "]
    : has("poetry.lock")
      ? ["poetry install", "poetry run "]
      : [withPip, ".venv/bin/python -m "];
  return {
    name: "python",
    prepare,
    gates: {
      lint: uses.ruff && `${runner}ruff check .`,
      typecheck: uses.mypy && `${runner}mypy .`,
      test: uses.pytest && `${runner}pytest`,
    },
  };
}

function readPyProject(text: string): z.infer<typeof PyProject> {
  try {
    return PyProject.parse(parseToml(text));
  } catch (error) {
    throw refusal("project-file-unreadable", { file: "pyproject.toml" }, (error as Error).message);
  }
}

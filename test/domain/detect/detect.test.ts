import { expect, test } from "vitest";
import { chooseGates, chooseSetups, detect } from "../../../domain/detect/detect.ts";

/** `fails` matches the commands that do not pass. A key with a slash is a file of the CI's. */
async function detectGates(files, { fails = /^$/, lacks = [] } = {}) {
  const among = (isCi) => new Map(Object.entries(files).filter(([path]) => path.includes("/") === isCi));
  const passes = async ({ run }) => !fails.test(run);
  const ready = await chooseSetups(
    detect(among(false), among(true), (program) => !lacks.includes(program)),
    passes,
  );
  return [ready.prepare, Object.fromEntries((await chooseGates(ready, passes)).map(({ name, run }) => [name, run]))];
}

const ci = (steps, on = "[push, pull_request]") => ({
  "ci/a.yml": `on: ${on}\njobs:\n  a:\n    steps: ${JSON.stringify(steps)}`,
});
const runs = (...commands) => ci(commands.map((run) => ({ run })));
const lock = (...names) => names.map((name) => `[[package]]\nname = "${name}"\n`).join("");
const npm = (scripts, more = {}) => ({ "package.json": JSON.stringify({ scripts, ...more }) });
const TEST = { test: "vitest" };
const VENV = "python3 -m venv .venv && echo '*' > .venv/.gitignore && .venv/bin/pip install";

// biome-ignore format: a table
test.for([
  ["an empty repository", {}, undefined, {}],
  ["npm, the quickest check first", { ...npm({ ...TEST, lint: "eslint .", "format:check": "prettier -c .", dev: "vite" }), "package-lock.json": "" }, "npm ci",
    { "format-check": "npm run format:check", lint: "npm run lint", test: "npm test" }],
  ["npm's placeholder", npm({ test: 'echo "Error: no test specified" && exit 1' }), undefined, {}],
  ["scripts that write or watch", npm({ lint: "eslint --fix .", format: "prettier -w .", test: "jest --watch" }), undefined, {}],
  ["a script that switches watching off", npm({ test: "jest --watchAll=false" }), undefined, { test: "npm test" }],
  ["npm with no lock file", npm(TEST, { devDependencies: { vitest: "4" } }), "npm install --no-package-lock", { test: "npm test" }],
  ["pnpm", { ...npm(TEST), "pnpm-lock.yaml": "" }, "pnpm install --frozen-lockfile", { test: "pnpm test" }],
  ["yarn 1", { ...npm(TEST), "yarn.lock": "# yarn lockfile v1" }, "yarn install --frozen-lockfile", { test: "yarn test" }],
  ["a later yarn", { ...npm(TEST), "yarn.lock": "\r\n__metadata:\r\n" }, "yarn install --immutable", { test: "yarn test" }],
  ["bun", { ...npm(TEST), "bun.lock": "" }, "bun install --frozen-lockfile", { test: "bun run test" }],
  ["two lock files", { ...npm(TEST, { packageManager: "npm@10.0.0" }), "yarn.lock": "", "package-lock.json": "" }, "npm ci", { test: "npm test" }],
  ["Make", { Makefile: "lint := x\r\n.PHONY: vet\r\n# check: no\r\nall test : a\r\n\ttypecheck: no\r\n" }, undefined, { test: "make test" }],
  ["Go", { "go.mod": "" }, undefined, { vet: "go vet ./...", test: "go test ./..." }],
  ["Make over Go", { "go.mod": "", Makefile: "test:\n" }, undefined, { vet: "go vet ./...", test: "make test" }],
  ["Cargo", { "Cargo.toml": "", "Cargo.lock": "", "rustfmt.toml": "" }, undefined, { format: "cargo fmt --all --check", test: "cargo test --workspace --locked" }],
  ["two ecosystems", { ...npm(TEST), "Cargo.toml": "" }, undefined, { "npm-test": "npm test", "cargo-test": "cargo test --workspace" }],
  ["uv", { "pyproject.toml": "[tool.ruff.lint]\n[tool.pytest.ini_options]", "uv.lock": lock("ruff", "pytest") }, "uv sync --locked", { lint: "uv run ruff check --no-fix", test: "uv run pytest" }],
  ["Poetry", { "pyproject.toml": "[tool.poetry]", "poetry.lock": lock("pytest"), tests: "" }, "poetry install", { test: "poetry run pytest" }],
  ["pip with extras", { "pyproject.toml": '[project.optional-dependencies]\ntest = ["pytest"]\ndocs = []' }, `${VENV} -e '.[test]' pytest`, { test: ".venv/bin/python -m pytest" }],
  ["requirements with no tests", { "requirements.txt": "flask" }, `${VENV} -r requirements.txt`, {}],
  ["mypy with its own list of files", { "pyproject.toml": '[tool.mypy]\nfiles = ["src"]' }, `${VENV} mypy`, { typecheck: ".venv/bin/python -m mypy" }],
  ["tox before our own commands", { "tox.ini": "[testenv]\n[testenv:typing]\n[testenv:release]", "mypy.ini": "[mypy]" }, `${VENV.replaceAll(".venv", ".tox/abcd")} tox mypy`,
    { typing: ".tox/abcd/bin/python -m tox -e typing", test: ".tox/abcd/bin/python -m tox -e py" }],
  ["pre-commit, and Ruff where that fails", { "pyproject.toml": "[tool.ruff]", ".pre-commit-config.yaml": "" }, `${VENV} pre-commit ruff`,
    { lint: ".venv/bin/python -m ruff check --no-fix" }, { fails: /pre_commit/ }],
  ["pip, where uv is not installed", { "pyproject.toml": '[project]\n[dependency-groups]\ntests = ["pytest>=8", { include-group = "x" }]\nx = ["six"]\ndocs = ["sphinx"]', "uv.lock": "" },
    `${VENV} -e . 'pytest>=8' six pytest`, { test: ".venv/bin/python -m pytest" }, { lacks: ["uv"] }],
  ["a lock file that is out of date", { ...npm(TEST), "package-lock.json": "" }, "npm install --no-package-lock", { test: "npm test" }, { fails: /npm ci/ }],
  ["a script that writes through another", npm({ validate: "yarn pretty && tsc", pretty: "prettier --write ." }), undefined, {}],
  ["the next script of a kind", npm({ "tests-only": "tape", test: "npm audit && tape" }), undefined, { "tests-only": "npm run tests-only" }, { fails: /npm test/ }],
  ["the CI's own steps", { "Cargo.toml": "", ...runs("cargo test -p one", "cargo test --all-features\ncargo publish", "cargo clippy --tests -- -Dwarnings") }, undefined,
    { lint: "cargo clippy --tests -- -Dwarnings", test: "cargo test --all-features" }],
  ["plain clippy, where the CI's fails", { "Cargo.toml": "", ...runs("cargo clippy -- -Dclippy::pedantic") }, undefined,
    { lint: "cargo clippy --workspace", test: "cargo test --workspace" }, { fails: /pedantic/ }],
  ["no step that needs the CI", { "go.mod": "", ...ci([{ run: "go test $FLAGS ./..." }, { run: "cd a\ngo test -v ./..." }, { run: "go test -x ./...", "working-directory": "a" }]) },
    undefined, { vet: "go vet ./...", test: "go test ./..." }],
  ["no step of a release", { "pom.xml": "", ...ci([{ run: "mvn verify" }], "{ push: { tags: ['*'] } }") }, undefined, { test: "mvn -B test" }],
  ["no step that publishes", { "pom.xml": "", mvnw: "", ...runs("mvn verify deploy") }, undefined, { test: "./mvnw -B test" }],
  ["a CI file that cannot be read", { "go.mod": "", "ci/a.yml": "{ on: [" }, undefined, { vet: "go vet ./...", test: "go test ./..." }],
  ["a GitLab job", { "ci/a.yml": "unit:\r\n  script:\r\n    - ./scripts/test.sh\r\n" }, undefined, { test: "./scripts/test.sh" }],
  ["Gradle", { "build.gradle.kts": "", gradlew: "" }, undefined, { test: "./gradlew --no-daemon test" }],
  ["Maven and Gradle, once", { "pom.xml": "", "build.gradle": "" }, undefined, { test: "mvn -B test" }],
  ["just", { justfile: 'lint := "x"\ntest *args:\n  go test\ncheck file:\n' }, undefined, { test: "just test" }],
  ["Go, where the Make target fails", { "go.mod": "", Makefile: "test:\n" }, undefined, { vet: "go vet ./...", test: "go test ./..." }, { fails: /make/ }],
  ["an application that pip cannot build", { "pyproject.toml": '[project]\ndependencies = ["flask>=3"]', tests: "" }, `${VENV} pytest 'flask>=3'`, { test: ".venv/bin/python -m pytest" }, { fails: /-e \./ }],
  ["the person's own tools, where nothing installs", { "setup.py": "", tests: "" }, undefined, { test: "pytest" }, { fails: /venv/ }],
  ["pre-commit in any language", { "go.mod": "", ".pre-commit-config.yaml": "" }, undefined, { lint: "pre-commit run --all-files", vet: "go vet ./...", test: "go test ./..." }],
  ...["./run_tests.sh", "make ci", "npm run verify", "python -m unittest discover", "python manage.py test", "bundle exec rake spec"].map((run) =>
    [`the CI's \`${run}\``, runs("npm ci", "pip install pytest", "./deploy-test.sh", run), undefined, { test: run }]),
  ["CMake", { "CMakeLists.txt": "enable_testing()" }, undefined, { test: expect.stringContaining("ctest") }],
])("detects %s", async ([, files, prepare, gates, options]) => {
  expect(await detectGates(files, options)).toEqual([prepare, gates]);
});

test.for([
  ["package.json", "{"],
  ["package.json", "[]"],
  ["pyproject.toml", "[tool"],
])("a broken %s is named, and not taken for a project with no checks", async ([name, text]) => {
  await expect(detectGates({ [name]: text })).rejects.toThrow(`${name} cannot be read`);
});

import { expect, test } from "vitest";
import { detectGates } from "../../domain/gate-detection.ts";
import { gateName, gatesFor } from "../../domain/gate-names.ts";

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
  ["uv", { "pyproject.toml": "[tool.ruff.lint]\n[tool.pytest.ini_options]", "uv.lock": "" }, "uv sync --locked", { lint: "uv run ruff check .", test: "uv run pytest" }],
  ["Poetry", { "pyproject.toml": "[tool.poetry]", "poetry.lock": "", tests: "" }, "poetry install", { test: "poetry run pytest" }],
  ["pip with extras", { "pyproject.toml": '[project.optional-dependencies]\ntest = ["pytest"]\ndocs = []' }, `${VENV} -e '.[test]' pytest`, { test: ".venv/bin/python -m pytest" }],
  ["requirements with no tests", { "requirements.txt": "flask" }, `${VENV} -r requirements.txt`, {}],
])("detects %s", ([, files, prepare, gates]) => {
  expect(detectGates(new Map(Object.entries(files)))).toEqual({
    prepare,
    gates: Object.entries(gates).map(([name, run]) => ({ name, run })),
  });
});

test.for([
  ["package.json", "{"],
  ["package.json", "[]"],
  ["pyproject.toml", "[tool"],
])("a broken %s is named, and not taken for a project with no checks", ([name, text]) => {
  expect(() => detectGates(new Map([[name, text]]))).toThrow(`${name} cannot be read`);
});

test.for([
  ["npm test", "test"],
  ["pnpm run test:unit", "test-unit"],
  ["CI=1 X='a b' npx eslint .", "eslint"],
  ["go vet ./...", "vet"],
  ["node --test src/", "test"],
  ["python3 -m pytest -q", "pytest"],
  ["cd web && ./scripts/ci.sh", "ci"],
  ["make", "make"],
  [":", "gate"],
])("names `%s` %s", ([command, name]) => expect(gateName(command)).toBe(name));

test("new gates repeat no command and no name", () => {
  expect(gatesFor(["npm test ", "make test", "make test"], [{ name: "test", run: "npm test" }])).toEqual([
    { name: "test-2", run: "make test" },
  ]);
});

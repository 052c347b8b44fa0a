import { expect, test } from "vitest";
import { inlineTestsStart, testFileMatcher, testGates } from "../../../domain/evidence/tests.ts";

// biome-ignore format: an ecosystem to a line
test.each([
  "test.js", "test/a.js", "src/a.test.tsx", "src/a.spec.mjs", "pkg/__tests__/a.ts", "src/__snapshots__/a.snap", "test-parse.cjs",
  "src/main/window.test.ts", "src/app.e2e-spec.ts", "spec/support/helper.js",
  "tests/test_a.py", "pkg/test_a.py", "pkg/a_test.py", "app/tests.py", "tests/data/a.json", "testing/test_a.py",
  "a_test.go", "x/testdata/in.txt",
  "tests/a.rs", "src/parse/tests.rs", "crates/a/tests/ui/a.stderr",
  "src/test/java/a/ATest.java", "m/src/test/resources/a.json", "m/src/integrationTest/java/A.java",
])("%s is a test file", (path) => {
  expect(testFileMatcher({})(path)).toBe(true);
});

test.each([
  "src/latest.js",
  "contest.py",
  "attest.go",
  "internal/spec/parse.go",
  "src/commands/test.ts",
  "spec/openapi.yaml",
  "src/testing.rs",
  "src/main/java/a/spec/Key.java",
  "src/main/java/a/test/Kit.java",
  ".abcd/development/spec/a.md",
  "tests/README.md",
  "vitest.config.ts",
  "docs/testing.md",
  "vendor/x/a_test.go",
])("%s is none", (path) => {
  expect(testFileMatcher({})(path)).toBe(false);
});

test("testFiles takes the place of the guesses", () => {
  expect(["checks/a.sh", "t/a.t", "test/a.js"].map(testFileMatcher({ testFiles: ["checks/", "/t/*.t"] }))).toEqual([
    true,
    true,
    false,
  ]);
});

test.each([
  [["npm run lint", "npm test"], [1]],
  [
    ["npx tsc", "npm run test:unit", "npm run test:e2e"],
    [1, 2],
  ],
  [["ruff check src tests", "mypy tests", "uv run pytest -q"], [2]],
  [["python -m compileall src", "python -m unittest"], [1]],
  [["go vet ./...", "go build ./...", "go test ./..."], [2]],
  [["cargo clippy --tests", "cargo test --locked"], [1]],
  [["mvn -q -DskipTests compile", "./mvnw -B verify"], [1]],
  [["./gradlew check"], [0]],
  [["eslint . && node --test"], [0]],
  [["tox -e style", "tox -e py"], [1]],
  [["make lint", "./ci.sh"], [1]],
  [["eslint test/"], []],
  [
    ["make check", "npx playwright test"],
    [0, 1],
  ],
  [
    ["make lint test", "pytest src docs tests", "go test -vet=off", "mvn spotless:check verify"],
    [0, 1, 2, 3],
  ],
])("of the gates %j, these run tests: %j", (commands, expected) => {
  const gates = commands.map((run, index) => ({ name: `g${index}`, run }));
  expect(testGates(gates).map((gate) => gates.indexOf(gate))).toEqual(expected);
});

test.each([
  ["fn a() {}\n\n#[cfg(test)]\nmod tests {\n}", 3],
  ["fn a() {}\n#[tokio::test]\nasync fn b() {}", 2],
  ["#[cfg(test)]\nmod tests;\nfn a() {}", undefined],
  ["#[cfg(test)]\nuse a::b;\nfn a() {}", undefined],
  ["export const a = 1;\nif (import.meta.vitest) {}", 2],
])("tests inside %j begin at line %s", (text, line) => {
  expect(inlineTestsStart(text)).toBe(line);
});

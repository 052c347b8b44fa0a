import { expect, test } from "vitest";
import { gateName, gatesFor } from "../../domain/gate-names.ts";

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

// biome-ignore format: a table
test.for([
  ["types=mypy src", "types", "mypy src"],
  ["lint=A=1 eslint .", "lint", "A=1 eslint ."],
  ["e2e=npm run e2e", "e2e", "npm run e2e"],
  ["unit=pytest", "unit", "pytest"],
  ["Unit_Tests=./run.sh", "Unit_Tests", "./run.sh"],
  ["typing=mypy src", "typing", "mypy src"],
  ["unit=poetry run pytest", "unit", "poetry run pytest"],
  ["env=test pytest", "pytest", "env=test pytest"],
  ["mode=ci make test", "test", "mode=ci make test"],
  ["prepare=npm ci", "prepare", "npm ci"],
  ["CI=1 npm test", "test", "CI=1 npm test"],
  ["debug=true npm test", "test", "debug=true npm test"],
  ["npm run prepare", "prepare-2", "npm run prepare"],
  ["jest --ci=true", "jest", "jest --ci=true"],
])("`%s` is the gate %s", ([typed, name, run]) => {
  expect(gatesFor([typed], [{ name: "types", run: "mypy ." }])).toEqual([{ name, run }]);
});

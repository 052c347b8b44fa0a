import { expect, test } from "vitest";
import { pushedLanding } from "../../domain/branches.ts";

test.each([
  [["collect/iss-12", "collect/iss-1-old", "abcd-wip/iss-1"], undefined, undefined],
  [["collect/iss-1"], "collect/iss-1", "collect/iss-1-2"],
  [["collect/iss-1-10", "collect/iss-1-9", "collect/iss-1"], "collect/iss-1-10", "collect/iss-1-11"],
])("among %j the newest landing branch is %s", (names, name, successor) => {
  const pushed = pushedLanding({ branches: new Map(names.map((each) => [each, "tip"])), landingNames: {} }, "iss-1");
  expect([pushed?.name, pushed?.successor]).toEqual([name, successor]);
});

test("a colleague's numbered branch is no successor of a name that the person chose", () => {
  const branches = new Map([
    ["fix/login", "ours"],
    ["fix/login-404", "theirs"],
  ]);
  expect(pushedLanding({ branches, landingNames: { "iss-1": "fix/login" } }, "iss-1")).toEqual({
    name: "fix/login",
    tip: "ours",
    successor: "fix/login-abcd-2",
  });
});

import { expect, test } from "vitest";
import { allowanceOf } from "../../../domain/drain/budget.ts";

const session =
  (is) =>
  (usd = null) => ({ is, usd });
const [ended, running, due, limited] = ["ended", "running", "due", "limited"].map(session);

test.each([
  ["the first may spend it all", 3, [], { is: "go", maxUsd: 3 }],
  ["a running session's figure is no cost yet", 3, [running(0.1)], { is: "wait" }],
  ["a figure that is due is waited for", 3, [due()], { is: "wait", isFigureDue: true }],
  ["a second fits", 3, [ended(1.25)], { is: "go", maxUsd: 1.75 }],
  ["a third may, if the second is cheap", 3, [ended(1.25), running()], { is: "wait" }],
  ["a third does not", 3, [ended(1.25), ended(1.25)], { is: "spent" }],
  ["the last cent counts", 0.3, [ended(0.1), ended(0.1)], { is: "go", maxUsd: 0.1 }],
  ["a running one counts for what it has spent", 5, [ended(1), running(3.5)], { is: "wait" }],
  ["an unknown cost counts as the mean", 2.5, [ended(1), ended()], { is: "spent" }],
  ["no cost at all", 3, [ended()], { is: "no-cost" }],
  ["one that the person has seen", 3, [{ ...ended(), isSeen: true }], { is: "go" }],
  ["a limit says nothing of the connector", 3, [limited()], { is: "go", maxUsd: 3 }],
  ["a figure so far is no price", 3, [due(0.1)], { is: "wait", isFigureDue: true }],
  ["one that a limit ended counts as the mean, unless it says", 2.5, [ended(1), limited()], { is: "spent" }],
  ["what was spent before a limit counts", 3, [limited(3)], { is: "spent" }],
])("%s", (_, budget, sessions, expected) => {
  expect(allowanceOf(budget, sessions)).toMatchObject(expected);
});

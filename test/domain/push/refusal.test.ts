import { expect, test } from "vitest";
import { whyPushFailed } from "../../../domain/push/refusal.ts";

const WARNING = "pre-push: MEDIUM email in notes.txt:1";

test.for([
  ["pre-push: It needs a receipt.\nerror: failed to push some refs", "The push hook refused it."],
  [`${WARNING}\n!\tHEAD:refs/heads/a\t[rejected] (fetch first)`, "The branch on origin has commits"],
  [`${WARNING}\n!\tHEAD:refs/heads/a\t[remote rejected] (declined)`, "origin refused it."],
  [`${WARNING}\nremote: Permission denied.\nfatal: unable to access`, "origin refused it."],
  [`${WARNING}\nfatal: the remote end hung up unexpectedly`, "origin could not be reached"],
  ["fatal: Authentication failed", "origin could not be reached"],
])("the cause of %j is %j", ([output, cause]) => {
  expect(whyPushFailed(output, []).split("\n")[0]).toContain(cause);
});

test("only the hook's and the remote's lines are kept, less addresses and then names, longest first", () => {
  const identities = [
    { name: "dev", email: "dev@example.com" },
    { name: "dev two", email: "two.dev@example.com" },
  ];
  const output = "To https://user:word@example.com/a\nremote: Dev Two <two.dev@example.com>, dev@example.com";
  expect(whyPushFailed(output, identities)).toBe("origin refused it.\nremote: [identity] <[identity]>, [identity]");
});

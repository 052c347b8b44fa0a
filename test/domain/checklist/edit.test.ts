import { expect, test } from "vitest";
import { withFlags } from "../../../domain/checklist/edit.ts";
import { entry, FULL_ENTRY } from "../../support/checklist.ts";

const NOW = new Date("2030-01-01T00:00:00Z");

test.each([
  [{ title: "New" }, { title: "New" }],
  [{ state: "working" }, { state: "working", waits_on: undefined }],
  [{ waitsOn: "" }, { state: "working", waits_on: "" }],
  [{ nextLook: "2h" }, { next_look: "2030-01-01T02:00:00Z" }],
  [{ act: "wait" }, { promise: { ...FULL_ENTRY.promise, act: "wait" } }],
  [
    { trigger: "", credentialKind: "", refs: "" },
    { promise: undefined, credential: undefined, owner_refs: undefined },
  ],
  [
    { credentialScope: "issues, signing", credentialExpiry: "1d" },
    { credential: { kind: "forge-token", scope: ["issues", "signing"], expiry: "2030-01-02T00:00:00Z" } },
  ],
])("%j changes only what it names", (flags, changes) => {
  expect(withFlags(FULL_ENTRY, flags, NOW)).toEqual({ ...FULL_ENTRY, ...changes });
});

test("an item that is given something to wait on is waiting", () => {
  expect(withFlags(entry("A"), { waitsOn: "pr:1" }, NOW)).toEqual(entry("A", { state: "waiting", waits_on: "pr:1" }));
});

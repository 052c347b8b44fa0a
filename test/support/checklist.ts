export const CHECKLIST = ".abcd/.work.local/checklist.json";
export const LAST_GOOD = ".abcd/.work.local/checklist.last-good.json";

export const entry = (title, fields = {}) => ({ id: "one", title, state: "working", ...fields });

/** An item with every field. */
export const FULL_ENTRY = entry("Publish the café's release", {
  id: "publish",
  state: "waiting",
  waits_on: "pr:12",
  next_look: "2030-01-31T07:30:00Z",
  promise: { trigger: "the review is in", act: "tag it" },
  owner_refs: ["iss-1", "branch:release/2"],
  credential: { kind: "forge-token", scope: ["releases"], expiry: "none" },
});

export function checklistText(items, fields = {}) {
  const head = { schema: "abcd/checklist/v1", updated_at: "2026-01-01T00:00:00Z", updated_by: "abcd" };
  return `${JSON.stringify({ ...head, items, ...fields }, null, 2)}\n`;
}

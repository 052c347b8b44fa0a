import { expect, test } from "vitest";
import { returnList } from "../../../domain/away/situation.ts";
import { sweep } from "../../../domain/away/sweep.ts";
import { reasonFor } from "../../../domain/refusal.ts";
import { entry } from "../../support/checklist.ts";

const [PAST, NOW, BEFORE, UNTIL, AFTER] = [1, 2, 3, 4, 5].map((day) => `2030-01-0${day}T00:00:00Z`);
const ABSENCE = {
  now: new Date(NOW),
  until: new Date(UNTIL),
  localConnectors: ["here"],
  collectsItself: true,
  keepAwake: "Keep it awake.",
};
const situation = (parts) => ({ handOffs: [], entries: [], unread: [], ...parts });
const handOff = (state, row = {}, facts = {}) => ({
  handOffs: [
    {
      row: { item: "iss-1", notes: [], state, reason: null, needs: null, connector: "far", ...row },
      next: "Go on.",
      ...facts,
    },
  ],
});
const noted = (fields) => ({ entries: [entry("A note", fields)] });
const key = (expiry) => noted({ credential: { kind: "signing-key", scope: ["signing"], expiry } });
const drain = (facts) => ({ drain: { reason: null, hasMoreToTake: true, until: null, ...facts } });
const RUNS = { runsOn: "this-computer" };
const THEIRS = { reservation: { until: BEFORE, isMine: false } };
const mine = (until) => ({ reservation: { until, isMine: true } });
const NO_TOKEN = reasonFor("host-token-missing", { connector: "c", problem: "MY_KEY is empty", remedy: "Set MY_KEY" });

// Each row: the facts, the sweep's entries ("?" for unknown), and the return list's groups.
test.each(
  Object.entries({
    "nothing under way": [{}, [], []],
    "landed work": [handOff("landed"), [], []],
    "a cancelled hand-off": [handOff("cancelled"), [], []],
    "passed work": [handOff("passed"), ["person"], ["readyToLand"]],
    "a blocked ship": [handOff("passed", {}, { ship: { state: "blocked" } }), ["person"], ["needsYou"]],
    "a ship that waits for its push": [handOff("passed", {}, { ship: { state: "pushing" } }), ["person"], ["needsYou"]],
    "a ship under review": [
      handOff("passed", {}, { ship: { state: "reviewing" }, ...mine(BEFORE) }),
      ["awake"],
      ["working"],
    ],
    "a report that nobody collects": [handOff("handed-back"), ["person"], ["needsYou"]],
    "a report being collected": [handOff("handed-back", {}, RUNS), ["awake"], ["working"]],
    "a step that keeps failing": [
      handOff("handed-back", { reason: NO_TOKEN }, RUNS),
      ["person", "awake"],
      ["needsYou"],
    ],
    "a refused login": [handOff("refused", { reason: NO_TOKEN }), ["person"], ["needsYou"]],
    "a deadline after": [handOff("working", { deadline: AFTER }, RUNS), ["awake"], ["working"]],
    "a deadline before": [handOff("working", { deadline: BEFORE }, RUNS), ["deadline", "awake"], ["working"]],
    "an unconfirmed launch": [handOff("unconfirmed", {}, RUNS), ["waiting?", "awake"], ["needsYou"]],
    "a colleague's run": [handOff("preflight", {}, { runsOn: "another", ...THEIRS }), [], ["working"]],
    "a send that met a reservation": [
      handOff("working", {}, { ...THEIRS, wasHeldBack: true }),
      ["reservation"],
      ["working"],
    ],
    "my reservation, lapsing": [handOff("working", {}, mine(BEFORE)), ["deadline"], ["working"]],
    "my reservation, lasting": [handOff("working", {}, mine(AFTER)), [], ["working"]],
    "a note for a person": [noted({ waits_on: "person:owner" }), ["person"], ["needsYou"]],
    "a note on a held item": [
      { ...handOff("working", {}, THEIRS), ...noted({ waits_on: "iss-1" }) },
      ["reservation?", "reservation"],
      ["working", "working"],
    ],
    "a note on landed work": [{ ...handOff("landed"), ...noted({ waits_on: "iss-1" }) }, [], ["working"]],
    "a note on a pull request": [noted({ waits_on: "pr:1" }), ["waiting?"], ["working"]],
    "a note that waits on nothing named": [noted({ state: "waiting" }), ["waiting?"], ["working"]],
    "a look that is overdue": [noted({ next_look: PAST }), ["deadline"], ["needsYou"]],
    "a look after": [noted({ next_look: AFTER }), [], ["working"]],
    "a key that expires before": [key("2030-01-04T01:00:00+02:00"), ["credential"], ["working"]],
    "a key that expires after": [key("2030-01-03T23:00:00-02:00"), [], ["working"]],
    "a key that never expires": [key("none"), [], ["working"]],
    "a paused drain": [drain({ reason: NO_TOKEN }), ["drain"], ["needsYou"]],
    "a drain that ends before": [drain({ until: BEFORE }), ["awake", "deadline"], ["working"]],
    "a drain that has taken all": [drain({ hasMoreToTake: false }), [], ["working"]],
    "an unread source": [
      { unread: [{ source: "origin", reason: reasonFor("origin-unreachable", {}) }] },
      ["source?"],
      [],
    ],
  }),
)("%s", (_, [parts, kinds, groups]) => {
  const stalls = sweep(situation(parts), ABSENCE);
  expect(stalls.map(({ kind, status }) => (status === "unknown" ? `${kind}?` : kind))).toEqual(kinds);
  for (const { fix } of stalls) expect(fix).toMatch(/^[A-Z].+\.$/);
  const list = returnList(situation(parts), new Date(NOW));
  expect(Object.entries(list).flatMap(([group, entries]) => entries.map(() => group))).toEqual(groups);
  expect(JSON.stringify([stalls, list])).not.toMatch(/MY_KEY|undefined/);
});

test("a session on this computer needs it awake, and a hosted one only for what follows", () => {
  const why = (connector) => sweep(situation(handOff("working", { connector }, RUNS)), ABSENCE)[0].why;
  expect(why("here")).toBe("Its session runs on this computer.");
  expect(why("far")).toContain("goes on without this computer");
});

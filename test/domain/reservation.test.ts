import fc from "fast-check";
import { expect, test } from "vitest";
import {
  footprintsOverlap,
  parseReservation,
  renderReservation,
  reservationStateOf,
} from "../../domain/reservation.ts";

const SEED = { seed: 2612, numRuns: 200 };
const at = (time) => new Date(`2026-12-${time}:00Z`);
const ME = { holder: "h_me", copy: "here" };
const CLAIM = {
  item: "iss-42",
  ...ME,
  footprint: ["src/a.ts"],
  claimedAt: at("01T10:00"),
  expiresAt: at("01T12:00"),
  isReleased: false,
};
const tip = (change) => ({ reservation: { ...CLAIM, ...change }, committedAt: at("01T10:00") });
const paths = fc
  .array(fc.constantFrom("src", "a", "ab", "größe", "x y"), { minLength: 1, maxLength: 3 })
  .map((parts) => parts.join("/"));

test("a claim and a release are written in the shared format", () => {
  const trailers =
    "Abcd-Reservation: iss-42\nAbcd-Holder: h_me\nAbcd-Copy: here\nAbcd-Footprint: src/a.ts\nAbcd-Claimed-At: 2026-12-01T10:00:00Z\nAbcd-Expires-At: 2026-12-01T12:00:00Z\n";
  expect(renderReservation(CLAIM)).toBe(
    `abcd reservation: iss-42\n\n${trailers}Abcd-CI: [skip ci]\nAssisted-by: abcd:dev\n`,
  );
  expect(renderReservation({ ...CLAIM, isReleased: true, handBack: { kind: "stuck", record: "abc" } })).toBe(
    `abcd reservation released: iss-42\n\n${trailers}Abcd-Released-At: 2026-12-01T12:00:00Z\nAbcd-Handed-Back: stuck\nAbcd-Record: abc\nAbcd-CI: [skip ci]\nAssisted-by: abcd:dev\n`,
  );
});

test("any reservation fits its limit and reads back, with as much of its footprint as fits", () => {
  const property = fc.property(
    fc.array(paths, { maxLength: 300, size: "max" }),
    fc.boolean(),
    (footprint, isReleased) => {
      const read = parseReservation(renderReservation({ ...CLAIM, footprint, isReleased }), "iss-42");
      expect(read).toEqual({
        ...CLAIM,
        isReleased,
        footprint: footprint.slice(0, Math.max(read.footprint.length, 50)),
      });
    },
  );
  fc.assert(property, { ...SEED, numRuns: 30 });
});

test.each([
  [
    "keys in another case, and an unknown one",
    (text) => `${text.replace(/^[\w-]+:/gm, (key) => key.toUpperCase())}X-New: 1\n`,
    CLAIM,
  ],
  ["CRLF", (text) => text.replaceAll("\n", "\r\n"), CLAIM],
  ["an older tip with no copy", (text) => text.replace(/Abcd-Copy.*\n/, ""), { ...CLAIM, copy: "" }],
  ["trailers that are not the last paragraph", (text) => `${text}\nA postscript.\n`, undefined],
  ["two holders", (text) => `${text}Abcd-Holder: h_other\n`, undefined],
  ["another item", (text) => text.replaceAll("iss-42", "iss-43"), undefined],
  ["a message over the limit", (text) => "x".repeat(4096) + text, undefined],
])("reading %s", (_, change, expected) => {
  expect(parseReservation(change(renderReservation(CLAIM)), "iss-42")).toEqual(expected);
});

test.each([
  ["no branch", undefined, "01T11:00", "free"],
  ["mine", tip(), "01T11:00", "mine"],
  ["mine, expired", tip(), "01T12:00", "free"],
  ["mine from another copy", tip({ copy: "there" }), "01T11:00", "my-other-copy"],
  ["another's", tip({ holder: "h_you" }), "01T11:00", "held"],
  ["another's, 4 minutes after it expired", tip({ holder: "h_you" }), "01T12:04", "held"],
  ["another's, 5 minutes after it expired", tip({ holder: "h_you" }), "01T12:05", "free"],
  ["another's, released", tip({ holder: "h_you", isReleased: true }), "01T11:00", "free"],
  ["a lease of a month, after a day", tip({ holder: "h_you", expiresAt: at("31T10:00") }), "02T10:05", "free"],
  ["an unreadable tip, within 2 hours", { committedAt: at("01T10:00") }, "01T11:59", "held"],
  ["an unreadable tip, after them", { committedAt: at("01T10:00") }, "01T12:00", "free"],
])("standing: %s", (_, last, now, expected) => {
  expect(reservationStateOf(last, ME, at(now)).is).toBe(expected);
});

test("a finished record is held by nobody", () => {
  expect(reservationStateOf(tip({ holder: "h_you" }), ME, at("01T11:00"), true).is).toBe("free");
});

test("while one holder has an item, no other may take it, even with a clock 5 minutes ahead", () => {
  const minutes = (count) => new Date(CLAIM.claimedAt.getTime() + count * 60_000);
  const property = fc.property(fc.nat(3000), fc.nat(3000), fc.nat(5), (lease, now, skew) => {
    const last = tip({ expiresAt: minutes(lease) });
    fc.pre(reservationStateOf(last, ME, minutes(now)).is === "mine");
    expect(reservationStateOf(last, { holder: "h_you", copy: ME.copy }, minutes(now + skew)).is).toBe("held");
  });
  fc.assert(property, SEED);
});

test("footprints overlap exactly when one path's segments begin the other's", () => {
  const property = fc.property(paths, paths, (a, b) => {
    const [shorter, longer] = [a.split("/"), b.split("/")].sort((x, y) => x.length - y.length);
    expect(footprintsOverlap([`./${a}/`], [b])).toBe(shorter.every((segment, index) => segment === longer[index]));
  });
  fc.assert(property, SEED);
});

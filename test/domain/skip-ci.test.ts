import { expect, test } from "vitest";
import { withoutSkipCi } from "../../domain/skip-ci.ts";

test.for([
  ["Mend it [skip ci]\n\nBody\n", "Mend it\n\nBody\n"],
  ["[CI SKIP] Mend it\n", "Mend it\n"],
  ["Mend it\n\n[no ci]\n\nAssisted-by: None\n", "Mend it\n\nAssisted-by: None\n"],
  ["Mend it\n\nskip-checks: true\nAssisted-by: None\n", "Mend it\n\nAssisted-by: None\n"],
  ["Mend it ***NO_CI*** [skip actions]\n", "Mend it\n"],
  ["Do not skip CI on [docs]\n", undefined],
])("%j lands as %j", ([message, expected]) => expect(withoutSkipCi(message)).toBe(expected));

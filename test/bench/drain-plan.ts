// Times a drain plan over 10,000 open issues:
//   npx esbuild test/bench/drain-plan.ts --bundle --platform=node --format=esm --packages=external | node --input-type=module
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { openCheckout } from "../../activities/git/checkout.ts";
import { fetchOrigin } from "../../activities/git/fetch.ts";
import { git } from "../../activities/git/git.ts";
import { disposeOne, planDrain } from "../../activities/ledger/drain-plan.ts";
import { drainRule, issue } from "../support/records.ts";

const RECORDS = 10_000;
const FIRST = 2612011000000000n;
const body = "The total is off by one whenever the basket holds a gift card. ".repeat(12);

// Single quotes are sound YAML outside the canonical form, so those records go to the library.
for (const [form, severity] of Object.entries({ canonical: '"minor"', "typed by hand": "'minor'" })) {
  const root = mkdtempSync(join(tmpdir(), "abcd-bench-"));
  const issues = Array.from({ length: RECORDS }, (_, index) =>
    issue(FIRST + BigInt(index), { severity, body, found_at: '"src/total.ts:12"', related_issues: "[iss-1, iss-2]" }),
  );
  for (const [path, text] of [drainRule(), ...issues].flatMap(Object.entries)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const config = ["user.name=Bench", "user.email=bench@example.com", "commit.gpgSign=false", "gc.auto=0"];
  for (const command of ["init", "add -A", "commit -qm Records", "repack -adq", "remote add origin ."])
    await git(root, command.split(" "), { config });
  const checkout = await openCheckout(root);
  const origin = await fetchOrigin(checkout);

  console.time(`${form}: the plan`);
  const { dispositions } = await planDrain(checkout, origin);
  console.timeEnd(`${form}: the plan`);
  console.time(`${form}: one issue`);
  await disposeOne(checkout, origin, dispositions[0].id);
  console.timeEnd(`${form}: one issue`);
  console.log(`${form}: ${dispositions.filter(({ outcome }) => outcome === "eligible").length} eligible`);
  rmSync(root, { recursive: true });
}

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";

// The demo's agent. It is a script and no model: it knows the fix, and follows the brief as an agent would.

function run(program: string, ...args: string[]): void {
  execFileSync(program, args, { stdio: ["ignore", "inherit", "inherit"] });
}

const [, bundle = "", begin = ""] = /^ +node (\S+) (begin .*)$/m.exec(readFileSync(0, "utf8")) ?? [];
const abcd = (...args: string[]): void => run(process.execPath, bundle, ...args);

abcd(...begin.split(" "));
writeFileSync("total.mjs", readFileSync("total.mjs", "utf8").replace("let i = 1", "let i = 0"));
run(process.execPath, "--test");
abcd("resolve", process.env.ABCD_ITEM ?? "", "The loop now starts at the first price.");
run("git", "add", "-A");
run("git", "commit", "-m", "Count the first price too\n\nAssisted-by: None");
abcd("hand-back", "--state", "handed-back", "--did", "The loop skipped the first price, and now starts at 0.");

import { type Program, runs, verb } from "../program.ts";

export function declareTextVerbs(program: Program): void {
  verb(program, "scan", "look for secrets and other private text; exits 1 for HIGH findings, 5 for MEDIUM")
    .argument("<file>", "the file to scan, or - for standard input")
    .action(runs(() => import("../scan.ts")));

  const embargo = program.command("embargo").description("keep unpublished security advisories out of public text");
  verb(embargo, "check", "look for embargoed text in files")
    .requiredOption("--file <file...>", "the files to check, or - for standard input")
    .action(runs(() => import("../embargo/check.ts")));
  verb(embargo, "intake", "fill the store from the repository's security advisories, through gh").action(
    runs(() => import("../embargo/intake.ts")),
  );
}

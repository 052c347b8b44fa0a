import { type Program, runs, verb } from "../program.ts";

export function declareTextVerbs(program: Program): void {
  verb(program, "scan", "look for secrets and other private text; exits 1 for HIGH findings, 5 for MEDIUM")
    .argument("<file>", "the file to scan, or - for standard input")
    .action(runs(() => import("../scan.ts"), "scan"));

  const embargo = program.command("embargo").description("keep unpublished security advisories out of public text");
  verb(embargo, "check", "look for embargoed text in files")
    .requiredOption("--file <file...>", "the files to check, or - for standard input")
    .action(runs(() => import("../scan.ts"), "embargoCheck"));
  verb(embargo, "intake", "fill the store from the repository's security advisories on GitHub").action(
    runs(() => import("../scan.ts"), "embargoIntake"),
  );
}

const PULL = ["<target>", "a pull request of this repository, by number or URL"] as const;
const BODY = ["--body-file <file>", "the file that holds the text, or - for standard input"] as const;
const TITLE = ["--title <text>", "the title"] as const;
const TITLE_FILE = ["--title-file <file>", "the file that holds the title, or - for standard input"] as const;
export const CONFIRM = ["--confirm <token>", "post despite the MEDIUM findings that came with this token"] as const;

export function declarePostVerbs(program: Program): void {
  const post = program
    .command("post")
    .description("scan a text, then publish it on your forge; exits 5 for MEDIUM findings");
  const load = (): Promise<typeof import("../post.ts")> => import("../post.ts");
  verb(post, "pr-comment", "comment on a pull request")
    .argument(...PULL)
    .requiredOption(...BODY)
    .option(...CONFIRM)
    .action(runs(async () => ({ run: (await load()).writeBody("pr-comment") })));
  verb(post, "issue-comment", "comment on an issue")
    .argument("<target>", "an issue of this repository, by number or URL")
    .requiredOption(...BODY)
    .option(...CONFIRM)
    .action(runs(async () => ({ run: (await load()).writeBody("issue-comment") })));
  verb(post, "reply", "reply to a review comment")
    .argument(...PULL)
    .requiredOption("--comment <id>", "the first comment of the thread, by id or URL")
    .requiredOption(...BODY)
    .option(...CONFIRM)
    .action(runs(load, "reply"));
  verb(post, "pr-title", "replace a pull request's title")
    .argument(...PULL)
    .option(...TITLE)
    .option(...TITLE_FILE)
    .option(...CONFIRM)
    .action(runs(load, "retitle"));
  verb(post, "pr-body", "replace a pull request's description, keeping the review bots' blocks")
    .argument(...PULL)
    .requiredOption(...BODY)
    .option(...CONFIRM)
    .action(runs(async () => ({ run: (await load()).writeBody("pr-body") })));
  verb(post, "pr-create", "open a pull request, unless its branch has an open one")
    .requiredOption("--head <branch>", "the branch on origin that holds the work")
    .option("--base <branch>", "the branch to merge into (default: origin's default branch)")
    .option("--draft", "open it as a draft")
    .option(...TITLE)
    .option(...TITLE_FILE)
    .requiredOption(...BODY)
    .option(...CONFIRM)
    .action(runs(load, "createPull"));
  verb(post, "issue-create", "file an issue")
    .option(...TITLE)
    .option(...TITLE_FILE)
    .requiredOption(...BODY)
    .option(...CONFIRM)
    .action(runs(load, "createIssue"));
}

import { expect } from "vitest";
import { Github } from "../support/github.ts";
import { issuePath, issueText, project } from "../support/hand-off.ts";
import { ADVISORY } from "../support/leaks.ts";
import { Machine } from "../support/scratch.ts";
import { takePulls } from "../support/ship.ts";

/** A computer with one build of abcd installed, and a GitHub. To set `build` is to install another. */
export class MachineWithBuild extends Machine {
  constructor(build) {
    super();
    this.build = build;
  }

  async abcd(args, options = {}) {
    const result = await this.run([process.execPath, this.build.cli, ...args], options);
    return Object.assign(result, { json: args.includes("--json") ? JSON.parse(result.stdout) : undefined });
  }

  /**
   * A project that the installed build has set up, with a drain rule and a review bot. `issues` gives each record's
   * fields by its id. Its GitHub has the draft advisory `ADVISORY`.
   */
  async project(issues, config) {
    this.github = await Github.start();
    takePulls(this.github);
    const draft = { ghsa_id: ADVISORY.ghsa_id, summary: ADVISORY.title, cve_id: null, published_at: null };
    this.github.route("GET", "security-advisories", ({ query }) => ({
      body: query.state === "draft" ? [{ ...draft, state: "draft" }] : [],
    }));
    const records = Object.entries(issues).map(([id, fields]) => [issuePath(id), issueText(id, fields)]);
    const repository = await project(this, {
      config: { poll: "500ms", ...config },
      files: { ...Object.fromEntries(records), "greptile.json": "{}" },
    });
    await answer(repository, ["init", "--yes", "--drain-rule"]);
    repository.publish();
    this.github.adopt(repository);
    return repository;
  }

  async dispose() {
    await super.dispose();
    await this.github?.dispose();
  }
}

/** The JSON of a verb, which must end with this exit code. */
export async function answer(repository, args, { exitCode = 0, ...options } = {}) {
  const result = await repository.abcd([...args, "--json"], options);
  expect(result.exitCode, `abcd ${args.join(" ")}\n${result.all}`).toBe(exitCode);
  return result.json;
}

/** The brief of each launch of the item. */
export function briefsOf(repository, item) {
  return repository.briefs().filter((brief) => brief.startsWith(`# Work item ${item}\n`));
}

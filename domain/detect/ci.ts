import { parse as parseYaml } from "yaml";
import * as z from "zod";
import type { RootFiles } from "../scaffold/root-files.ts";

const Elsewhere = z.object({ run: z.object({ "working-directory": z.string() }) });
const Step = z
  .object({
    run: z.string().optional(),
    uses: z.string().optional(),
    "working-directory": z.string().optional(),
    "continue-on-error": z.unknown().optional(),
  })
  .catch({});
const Job = z
  .object({
    "runs-on": z.unknown().optional(),
    defaults: z.unknown().optional(),
    "continue-on-error": z.unknown().optional(),
    steps: z.array(Step),
  })
  .catch({ steps: [] });
const Workflow = z.object({ on: z.unknown(), defaults: z.unknown().optional(), jobs: z.record(z.string(), Job) });
const ScriptJob = z.object({ script: z.union([z.string().transform((line) => [line]), z.array(z.string())]) });

/** A step that needs the CI's own variables, or a shell's state, means something else outside it. */
const IS_NOT_PLAIN = /[$`<>|;&\\]|^#/;
const CHANGES_STATE = /^\s*(?:cd|pushd|export|source|\.|if|for|while|case)\s/m;

/** The plain commands that run at the repository's root on a change. `files` are the CI's, of any service. */
export function ciSteps(files: RootFiles): string[] {
  const scripts = [...files.values()].flatMap((text) => {
    const document = parsed(text);
    const workflow = Workflow.safeParse(document).data;
    if (workflow) return workflowScripts(workflow);
    const jobs = [document, ...Object.values(document ?? {})];
    return jobs.flatMap((job) => ScriptJob.safeParse(job).data?.script.join("\n") ?? []);
  });
  return scripts
    .filter((script) => !CHANGES_STATE.test(script))
    .flatMap((script) => script.replace(/\s*\\\r?\n\s*/g, " ").split(/\r?\n/))
    .map((line) => line.trim())
    .filter((line) => line && !IS_NOT_PLAIN.test(line));
}

function workflowScripts({ on, defaults, jobs }: z.infer<typeof Workflow>): string[] {
  const events = JSON.stringify(on ?? "");
  const isForChanges = /"pull_request"/.test(events) || (/"push"/.test(events) && !/"(?:tags|release)"/.test(events));
  if (!isForChanges || Elsewhere.safeParse(defaults).success) return [];
  return Object.values(jobs).flatMap((job) => {
    const isApart =
      Elsewhere.safeParse(job.defaults).success ||
      job["continue-on-error"] === true ||
      /^windows/.test(String(job["runs-on"])) ||
      job.steps.some(({ uses = "" }, index) => index > 0 && /@(?:nightly|miri)$/.test(uses));
    return isApart
      ? []
      : job.steps.flatMap((step) => (step["working-directory"] || step["continue-on-error"] ? [] : (step.run ?? [])));
  });
}

/** A file that the CI could not read either says nothing. */
export function parsed(text: string): object | undefined {
  try {
    return Object(parseYaml(text, { logLevel: "error" }));
  } catch {
    return undefined;
  }
}

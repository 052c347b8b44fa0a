import * as z from "zod";
import { WIP_PREFIX } from "./branches.ts";
import { USUAL_CHANGELOGS } from "./changelog/paths.ts";
import { DurationMs } from "./duration.ts";
import { ForgeName } from "./forge/records.ts";
import { ReviewSettings } from "./review/settings.ts";

const Command = z.string().trim().min(1, "expected a command line");
const Globs = z.array(z.string().min(1));

export const ConnectorName = z.string().regex(/^[a-z0-9][a-z0-9-]*$/, "expected lower-case letters, digits and dashes");
export const WipPrefix = z.string().regex(WIP_PREFIX, 'expected "abcd-wip/" or "<name>/abcd-wip/"');

export const Gate = z.strictObject({
  name: z.string().trim().min(1).max(60).describe("Names the gate in messages."),
  run: Command.describe("A shell command line. The gate passes when it exits 0."),
  timeout: DurationMs.prefault("30m").describe("How long it may run."),
  tests: z.boolean().optional().describe("Whether it runs the tests, for evidence. Left out, its words tell."),
});
export type Gate = z.infer<typeof Gate>;

const Tool = z.strictObject({
  name: z.string().min(1).describe("The program's name on PATH."),
  gates: z.array(z.string()).default([]).describe("The gates that need it."),
  setup: Command.optional().describe("The command line that installs it on the cloud machine."),
});

/** Each kind's own keys are checked by its host. */
const DeclaredConnector = z.looseObject({ kind: z.string(), wipPrefix: WipPrefix.optional() });

export const LandSettings = z
  .strictObject({
    union: Globs.default(USUAL_CHANGELOGS).describe(
      "Changelogs, in which the entries that two items add are both kept.",
    ),
  })
  .prefault({});

export const ConfigFields = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1).describe("The format of this file."),
  forge: ForgeName.optional().describe("Origin's kind of forge, where its URL does not tell."),
  prepare: Command.optional().describe("Runs before the gates, for example to install dependencies."),
  gates: z.array(Gate).describe("The repository's checks, run in order."),
  tools: z.array(Tool).default([]).describe("Programs that a session needs."),
  connectors: z.record(ConnectorName, DeclaredConnector).default({}).describe("Where sessions run, by name."),
  trackingIssue: z.int().positive().optional().describe("The issue on which a session that cannot push reports."),
  deadlines: z
    .strictObject({
      start: DurationMs.prefault("30m").describe("How long a session has to give a sign of life, before you are told."),
      report: DurationMs.prefault("24h").describe("How long a session has to report."),
      review: DurationMs.prefault("10m").describe("How long `ship` waits for a review bot, from the push."),
    })
    .prefault({}),
  review: ReviewSettings.describe("Who reviews a pull request during `ship`."),
  land: LandSettings,
  poll: DurationMs.prefault("15s").describe("How often origin is asked for reports."),
  collect: z.enum(["auto", "manual"]).default("auto").describe("`manual` stops at handed-back until `abcd collect`."),
  attribution: z
    .enum(["person", "adopt", "any"])
    .default("person")
    .describe("`adopt` remakes commits under your name. `any` lifts the author and trailer rules."),
  evidence: z
    .enum(["auto", "off"])
    .default("auto")
    .describe("Whether the tests of work that has passed are tried without it."),
  testFiles: Globs.min(1).optional().describe("The files that are tests, in place of the usual names."),
  maxAttempts: z.int().min(1).max(10).default(1).describe("Attempts at a failed gate that passes on the base."),
  sandbox: z.enum(["auto", "required", "off"]).default("auto").describe("Whether gates run in a sandbox."),
  sandboxHosts: z
    .array(
      z
        .string()
        .regex(
          /^(?:\*\.(?=.*\.))?[\w-]+(?:\.[\w-]+)*(?::\d{1,5})?$/,
          'expected a host, such as "pypi.org" or "*.npmjs.org"',
        ),
    )
    .optional()
    .describe("The only hosts that gates may reach. Left out, the network is open."),
  tooling: Globs.default([]).describe("More paths whose change needs your approval."),
  toolingAllow: Globs.default([".changeset/*.md"]).describe("Paths that are not tooling after all."),
  scan: z
    .strictObject({ allow: z.array(z.string()).default([]).describe("Fingerprints of findings that are fixtures.") })
    .prefault({}),
  drain: z
    .strictObject({ judge: Command.optional().describe("A command line that can keep an issue from the drain.") })
    .prefault({}),
});

export const Config = ConfigFields.superRefine(({ gates, tools, sandbox, sandboxHosts }, context) => {
  const names = gates.map((gate) => gate.name);
  const fault = (path: (string | number)[], message: string): void =>
    context.addIssue({ code: "custom", path, message });
  if (sandboxHosts && sandbox === "off") fault(["sandboxHosts"], 'it needs the sandbox, and "sandbox" is "off"');
  for (const [index, name] of names.entries()) {
    if (names.indexOf(name) !== index) fault(["gates", index, "name"], `two gates are named "${name}"`);
  }
  for (const [index, tool] of tools.entries()) {
    for (const name of tool.gates)
      if (!names.includes(name)) fault(["tools", index, "gates"], `no gate is named "${name}"`);
  }
});
export type Config = z.infer<typeof Config>;

/** The same configuration without keys that this version does not know. */
export function withoutUnknownKeys(value: unknown): unknown {
  const copy = structuredClone(value);
  for (const issue of ConfigFields.safeParse(value).error?.issues ?? []) {
    if (issue.code !== "unrecognized_keys") continue;
    const owner = issue.path.reduce<object>((parent, key) => Reflect.get(parent, key), copy as object);
    for (const key of issue.keys) Reflect.deleteProperty(owner, key);
  }
  return copy;
}

/** Said on every run that it applies to. */
export const ATTRIBUTION_LIFTED = 'The author and trailer rules are lifted ("attribution": "any").';

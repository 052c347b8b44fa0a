import * as z from "zod";
import { hosts } from "../../adapters/hosts/registry.ts";
import { ConfigFields } from "../../domain/config.ts";
import { PersonalSettings } from "../../domain/personal-settings.ts";
import { page, prose, table } from "./markdown.ts";

type Schema = z.core.JSONSchema.JSONSchema;

const PROJECT = `# Configuration

## The project: \`.abcd/cloud.json\`

\`abcd init\` writes it, with a JSON Schema for your editor. abcd reads it from origin's default branch, so a change takes
effect once it is pushed, and collected work cannot change the gates that judge it. An unknown key is refused. A duration
is a number and one unit, such as \`"90s"\`, \`"30m"\` or \`"24h"\`.

\`\`\`json
{
  "version": 1,
  "prepare": "npm ci",
  "gates": [{ "name": "test", "run": "npm test" }],
  "connectors": { "actions": { "kind": "github-actions", "agent": "codex" } }
}
\`\`\``;

const CONNECTORS = `### Connectors

Each entry of \`connectors\` has a \`kind\`, that kind's keys, and optionally its own \`wipPrefix\`. No two may share a prefix.
A [script connector](hosts/script.md) is declared by its folder instead.`;

const PERSONAL = `## Your own: \`.abcd/.work.local/settings.json\`

Git ignores this file, and it applies to one checkout. Each [host's page](../README.md#hosts) gives its keys under \`connectors\`.

\`\`\`json
{ "gates": { "files": [".env"] }, "notify": "notify-send abcd \\"$(jq -r '.item + \\" \\" + .state')\\"" }
\`\`\``;

const VARIABLES = [
  [
    "`ABCD_HOME`",
    "The folder for the database, logs and clones (default: `~/.abcd.noindex`). Two homes are two independent machines.",
  ],
  ["`ABCD_TEMPORAL_BIN`", "The `temporal` program for the embedded server."],
  ["`ABCD_HOLDER_ID`", "Your name in reservations, in place of the home's random id."],
  ["`ABCD_AUTHOR`", "In a cloud environment: `Name <address>`, for when the forge cannot tell the author."],
  [
    "`TEMPORAL_ADDRESS`, `TEMPORAL_NAMESPACE`, `TEMPORAL_API_KEY`, `TEMPORAL_PROFILE`",
    "[A team's server](team.md), in place of the embedded one.",
  ],
  ["`ABCD_FORGE`", "`github`, `gitlab` or `gitea`: origin's [kind of forge](forges.md), where its URL does not tell."],
  ["`GITEA_TOKEN`, `GITEA_URL`", "Your login on Gitea, and the one server that may be sent it."],
  ["`GH_REPO`, `GH_HOST`", "The GitHub repository, where origin's URL does not tell."],
];

export function configurationPage(): string {
  const kinds = hosts.map(({ kind, wipPrefix, settings }) => [
    `[\`${kind}\`](hosts/${kind}.md)`,
    `\`${wipPrefix}\``,
    rowsOf(schemaOf(settings))
      .map(([key, type, , meaning]) => `${key} (${type}): ${meaning}`)
      .join(" "),
  ]);
  return page(
    PROJECT,
    keys(ConfigFields.omit({ $schema: true })),
    CONNECTORS,
    table(["Kind", "Prefix", "Keys"], kinds),
    PERSONAL,
    keys(PersonalSettings),
    "## Environment variables",
    table(["Variable", "Meaning"], VARIABLES),
  );
}

function schemaOf(settings: z.ZodType): Schema {
  return z.toJSONSchema(settings, { io: "input" });
}

function keys(settings: z.ZodType): string {
  return table(["Key", "Type", "Default", "Meaning"], rowsOf(schemaOf(settings)));
}

function rowsOf({ properties = {}, required = [] }: Schema, path = ""): string[][] {
  return Object.entries(properties as Record<string, Schema>).flatMap(([name, schema]) => {
    const key = path + name;
    if (schema.properties) return rowsOf(schema, `${key}.`);
    const fallback = schema.default === undefined ? "" : `\`${JSON.stringify(schema.default)}\``;
    const row = [
      `\`${key}\``,
      typeOf(schema),
      required.includes(name) ? "required" : fallback,
      prose(schema.description ?? ""),
    ];
    return [row, ...rowsOf((schema.items ?? {}) as Schema, `${key}[].`)];
  });
}

function typeOf(schema: Schema): string {
  const values = schema.enum ?? (schema.const === undefined ? undefined : [schema.const]);
  if (values) return values.map((value) => `\`${JSON.stringify(value)}\``).join(", ");
  return schema.anyOf?.map(typeOf).join(" or ") ?? String(schema.type);
}

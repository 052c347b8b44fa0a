import { readFileSync } from "node:fs";
import { parse } from "yaml";

// Holds the stand-in's exchanges against GitLab's own description of its API, `doc/api/openapi/openapi_v2.yaml` in its
// repository. No package carries that file, so ABCD_GITLAB_SCHEMA names a copy. The file calls most fields strings
// whatever they are, so only names are compared, and the values of parameters that list theirs.

/** Routes that the file leaves out, with the entity that each answers with. */
const LEFT_OUT = [
  [/\/notes$/, "Note"],
  [/\/discussions$/, "Note", (discussion) => discussion.notes],
  [/^\/users?$/, "UserPublic"],
  [/\/labels$/],
];

let schema = null;

/** What is wrong with one exchange. Nothing, where no copy is named. */
export function schemaFaults({ method, path, query, body, status, answer }) {
  if (!process.env.ABCD_GITLAB_SCHEMA) return [];
  schema ??= parse(readFileSync(process.env.ABCD_GITLAB_SCHEMA, "utf8"), { uniqueKeys: false, maxAliasCount: -1 });
  const routes = Object.keys(schema.paths).filter((route) =>
    new RegExp(`^${route.replace(/[()]/g, "\\$&").replace(/\{\w+\}/g, "[^/]+")}$`).test(`/api/v4${path}`),
  );
  const [operation] = routes
    .toSorted((one, other) => one.split("{").length - other.split("{").length)
    .flatMap((route) => schema.paths[route][method.toLowerCase()] ?? []);
  const answers = status < 300 ? [answer].flat() : [];
  const faults = operation
    ? [
        ...requestFaults(operation, { ...query, ...body }),
        ...answers.flatMap((each) => strayFields(each, resultOf(operation))),
      ]
    : leftOutFaults(path, answers);
  return faults.map((fault) => `${method} ${path}: ${fault}`);
}

function leftOutFaults(path, answers) {
  const [pattern, entity, within = (answer) => answer] = LEFT_OUT.find(([each]) => each.test(path)) ?? [];
  if (!pattern) return ["no such route"];
  return entity ? answers.flatMap(within).flatMap((each) => strayFields(each, { $ref: `API_Entities_${entity}` })) : [];
}

function resolved(shape) {
  return shape?.$ref ? schema.definitions[shape.$ref.split("/").at(-1)] : shape?.items ? resolved(shape.items) : shape;
}

function resultOf({ responses }) {
  return (responses["200"] ?? responses["201"])?.schema;
}

function requestFaults({ parameters = [] }, given) {
  const inBody = resolved(parameters.find((each) => each.in === "body")?.schema);
  const inQuery = parameters.filter((each) => each.in === "query");
  const known = { ...Object.fromEntries(inQuery.map((each) => [each.name, each])), ...inBody?.properties };
  return [
    ...(inBody?.required ?? []).flatMap((name) => (name in given ? [] : [`lacks ${name}`])),
    ...Object.entries(given).flatMap(([name, value]) =>
      known[name] && (known[name].enum?.includes(value) ?? true) ? [] : [`takes no ${name}=${value}`],
    ),
  ];
}

function strayFields(value, shape) {
  const fields = resolved(shape)?.properties;
  if (!fields || typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, inner]) =>
    fields[name] ? [inner].flat().flatMap((each) => strayFields(each, fields[name])) : [`gives no ${name}`],
  );
}

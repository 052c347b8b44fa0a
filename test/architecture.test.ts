import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { projectRoot } from "./support/tools.ts";

const MAY_IMPORT = {
  cli: ["app", "session", "domain"],
  app: ["workers", "activities", "adapters", "domain"],
  workers: ["workflows/contract.ts", "activities", "adapters", "domain"],
  workflows: ["domain"],
  activities: ["adapters", "domain"],
  session: ["adapters", "domain"],
  adapters: ["domain"],
  domain: [],
};

const sources = Object.keys(MAY_IMPORT).flatMap((layer) =>
  readdirSync(join(projectRoot, layer), { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => ({ path: `${layer}/${name}`, text: readFileSync(join(projectRoot, layer, name), "utf8") })),
);

function importsIn(files) {
  return files.flatMap(({ path, text }) =>
    [...text.matchAll(/^(?:import|export) (type )?[^;]*?from "([^"]+)"|import\("([^"]+)"\)/gm)].map(
      ([, isType, named, dynamic]) => {
        const specifier = named ?? dynamic;
        const isOwn = /^\..*\.ts$/.test(specifier);
        const target = isOwn ? posix.join(posix.dirname(path), specifier) : specifier;
        return { layer: path.split("/")[0], path, isType: Boolean(isType), isOwn, target };
      },
    ),
  );
}

const importing = (isWrong) => (files) =>
  importsIn(files)
    .filter(isWrong)
    .map(({ path, target }) => `${path} imports ${target}`);
const mentioning = (pattern, exempt) => (files) =>
  files.filter(({ path, text }) => !exempt.test(path) && pattern.test(text)).map(({ path }) => path);

/** In each folder, the files and subfolders that can reach themselves through each other. */
function circles(files) {
  const edges = new Map();
  for (const { path, target } of importsIn(files).filter(({ isOwn }) => isOwn)) {
    const [from, to] = [path.split("/"), target.split("/")];
    const depth = from.findIndex((part, index) => part !== to[index]) + 1;
    const [one, other] = [from, to].map((parts) => parts.slice(0, depth).join("/"));
    if (depth > 1) edges.set(one, new Set([...(edges.get(one) ?? []), other]));
  }
  return [...edges.keys()].filter((start) => {
    const reached = new Set(edges.get(start));
    for (const node of reached) for (const next of edges.get(node) ?? []) reached.add(next);
    return reached.has(start);
  });
}

const from = (specifier) => `import { x } from "${specifier}";`;

/** Each rule, with a file that breaks it. */
test.each([
  [
    "imports point one way, and workflows import activities as types only",
    importing(({ layer, target, isType, isOwn }) => {
      const allowed = [layer, ...MAY_IMPORT[layer], ...(layer === "workflows" && isType ? ["activities"] : [])];
      return isOwn && !allowed.some((prefix) => target.startsWith(prefix));
    }),
    "cli/x.ts",
    from("../adapters/git/git.ts"),
  ],
  ["siblings form no circle", circles, "adapters/git/x.ts", from("../home/home.ts")],
  [
    "domain does no I/O",
    importing(
      ({ layer, target }) =>
        layer === "domain" && /^(node:(?!crypto|util|path|buffer|stream)|execa|simple-git)/.test(target),
    ),
    "domain/x.ts",
    from("node:fs"),
  ],
  [
    "only workers and workflows know Temporal",
    importing(({ layer, target }) => !layer.startsWith("work") && target.startsWith("@temporalio")),
    "app/x.ts",
    from("@temporalio/client"),
  ],
  ["only cli prints", mentioning(/process\.std(?:out|err)|console\./, /^cli\//), "app/x.ts", "console.log(1)"],
  [
    "git has one door",
    mentioning(/(?:execa|spawn)(?:Sync)?\(\s*"git"|"simple-git"/, /^adapters\/git\/(?:run|porcelain)\.ts/),
    "session/x.ts",
    'execa("git", [])',
  ],
  [
    "only the home knows the request folders",
    mentioning(/\brequestPath\b|homePath\("requests"/, /^adapters\/home\//),
    "app/x.ts",
    "requestPath(id)",
  ],
  [
    "only a forge's own folder knows its paths and its fields",
    mentioning(
      /["`'/](?:repos|pulls|issues|merge_requests|commits|users|actions)\/(?:\$\{|comments|workflows|runs|secrets)|\/graphql|security-advisories|check-runs|html_url|web_url|author_association|\("(?:gh|glab)", (?:args|\[)/,
      /^adapters\/forges\/[^/]+\//,
    ),
    "activities/ship/x.ts",
    'api.get("pulls/comments")',
  ],
  [
    "a forge or a tracker is reached through its registry",
    importing(
      ({ path, target }) =>
        /^adapters\/(?:forges\/[^/]+|trackers\/issues)\//.test(target) &&
        !/^adapters\/(?:forges|trackers|hosts\/(?:github-actions|copilot))\/|^adapters\/hosts\/(?:account|github-origin)\.ts/.test(
          path,
        ),
    ),
    "app/x.ts",
    from("../adapters/forges/github/api.ts"),
  ],
  [
    "a host is reached through its registry",
    importing(
      ({ path, target }) => !path.startsWith("adapters/hosts/") && /^adapters\/hosts\/(?!script\/)[^/]+\//.test(target),
    ),
    "app/x.ts",
    from("../adapters/hosts/local/local.ts"),
  ],
  [
    "only a host's own folder names it, the registries and the attribution and secret tables aside",
    mentioning(
      /claude|anthropic(?!-ai\/sandbox-runtime)|codex|\bjules|(?<!`)copilot|CURSOR_|ccpool|GITHUB_ACTIONS|ABCD_LOCAL_SESSION/i,
      /^(adapters\/hosts\/([a-z-]*registry\.ts|[^/]+\/)|domain\/attribution\.ts|domain\/scan\/secrets\.ts|adapters\/scan\/secretlint\.ts)/,
    ),
    "app/x.ts",
    "codex",
  ],
])("%s", (_, offenders, path, text) => {
  expect(offenders(sources)).toEqual([]);
  expect(offenders([...sources, { path, text }])).not.toEqual([]);
});

test("activities are under a sixth of the source", () => {
  const lines = (files) => files.reduce((sum, { text }) => sum + text.split("\n").length, 0);
  expect(lines(sources.filter(({ path }) => path.startsWith("activities/")))).toBeLessThan(lines(sources) / 6);
});

test("the cloud bundle holds no Temporal", () => {
  expect(readFileSync(join(projectRoot, "dist/cloud/abcd.mjs"), "utf8")).not.toContain("temporal.api");
});

test("a wrong order of steps does not compile", async () => {
  const folder = mkdtempSync(join(projectRoot, "dist", "order-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const lines = [
    'import { type At, collect, readReport } from "../../workflows/hand-off/steps.ts";',
    'export const right = async (id: At<"launched">) => readReport(id).then((heard) => heard?.report && collect(heard.id));',
    'export const wrong = (id: At<"launched">) => collect(id);',
  ];
  writeFileSync(join(folder, "order.ts"), lines.join("\n"));
  writeFileSync(
    join(folder, "tsconfig.json"),
    JSON.stringify({ extends: "../../tsconfig.json", include: ["order.ts"] }),
  );
  const { stdout } = await execa("tsc", ["-p", folder, "--pretty", "false"], { preferLocal: true, reject: false });
  expect(stdout.match(/\S+\(\d+(?=,\d+\): error)/g)).toEqual([expect.stringMatching(/order\.ts\(3$/)]);
});

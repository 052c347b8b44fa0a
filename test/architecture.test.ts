import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { expect, test } from "vitest";
import { projectRoot } from "./support/tools.ts";

const MAY_IMPORT = {
  cli: ["workers", "workflows/contract.ts", "activities", "domain", "package.json"],
  workers: ["workflows/contract.ts", "activities", "domain"],
  workflows: ["domain"],
  activities: ["domain", "package.json"],
  domain: [],
};

const sources = Object.keys(MAY_IMPORT).flatMap((layer) =>
  readdirSync(join(projectRoot, layer), { recursive: true })
    .filter((name) => name.endsWith(".ts"))
    .map((name) => ({ layer, path: `${layer}/${name}`, text: readFileSync(join(projectRoot, layer, name), "utf8") })),
);

const imports = sources.flatMap(({ layer, path, text }) =>
  [...text.matchAll(/^(?:import|export) (type )?[^;]*?from "([^"]+)"|import\("([^"]+)"\)/gm)].map(
    ([, isType, named, dynamic]) => {
      const specifier = named ?? dynamic;
      const isOwn = specifier.startsWith(".");
      return {
        layer,
        path,
        isType: Boolean(isType),
        isOwn,
        target: isOwn ? posix.join(posix.dirname(path), specifier) : specifier,
      };
    },
  ),
);
const offending = (isWrong) => imports.filter(isWrong).map(({ path, target }) => `${path} imports ${target}`);

test("imports point one way, and workflows import activities as types only", () => {
  expect(imports.length).toBeGreaterThan(sources.length);
  const isAllowed = ({ layer, target, isType }) =>
    [layer, ...MAY_IMPORT[layer], ...(layer === "workflows" && isType ? ["activities"] : [])].some((allowed) =>
      target.startsWith(allowed),
    );
  expect(offending((each) => each.isOwn && !isAllowed(each))).toEqual([]);
});

test("domain does no I/O, and neither it nor an activity knows Temporal", () => {
  expect(
    offending(
      ({ layer, target }) => layer === "domain" && /^(node:(?!crypto|util|path|buffer)|execa|simple-git)/.test(target),
    ),
  ).toEqual([]);
  expect(
    offending(({ layer, target }) => ["domain", "activities"].includes(layer) && target.startsWith("@temporalio")),
  ).toEqual([]);
  expect(readFileSync(join(projectRoot, "dist/cloud/abcd.mjs"), "utf8")).not.toContain("temporal.api");
});

test("only a host's own folder names it, the registries and the attribution and secret tables aside", () => {
  const exempt =
    /^(activities\/hosts\/([a-z-]*registry\.ts|[^/]+\/)|domain\/attribution\.ts|domain\/scan\/secrets\.ts|activities\/scan\/secretlint\.ts)/;
  const naming = sources.filter(
    ({ path, text }) =>
      !exempt.test(path) && /claude|anthropic|codex|ccpool|GITHUB_ACTIONS|ABCD_LOCAL_SESSION/i.test(text),
  );
  expect(naming.map(({ path }) => path)).toEqual([]);
  expect(
    offending(
      ({ path, target }) =>
        !path.startsWith("activities/hosts/") && /^activities\/hosts\/(?!script\/)[^/]+\//.test(target),
    ),
  ).toEqual([]);
});

import { existsSync } from "node:fs";
import { join } from "node:path";
import { LRUCache } from "lru-cache";
import { Config, withoutUnknownKeys } from "../../domain/config.ts";
import type { CommitId } from "../../domain/ids.ts";
import { BUNDLE_PATH, CONFIG_PATH, CONNECTORS_FOLDER } from "../../domain/paths.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import { parseTypedJson, validate } from "../../domain/settings-file.ts";
import type { Origin } from "../git/fetch.ts";
import { commitTree, type Tree } from "../git/tree.ts";
import type { Connector } from "../hosts/host.ts";
import { hosts } from "../hosts/registry.ts";
import { readScriptConnectors } from "../hosts/script/script.ts";

/** A repository's abcd set-up, validated. */
export interface Project {
  readonly config: Config;
  readonly connectors: readonly Connector[];
  readonly hasBundle: boolean;
}

/**
 * A person's verbs refuse a key or a kind that they do not know, since it may be a typing mistake.
 * A committed bundle passes over it, since the configuration may be newer than the bundle.
 */
type Unknowns = "refuse" | "ignore";

const CONFIG_MAX_BYTES = 1024 * 1024;

export async function readProject(tree: Tree, unknowns: Unknowns = "refuse"): Promise<Project> {
  const files = await tree.list(CONFIG_PATH, CONNECTORS_FOLDER, BUNDLE_PATH);
  const configFile = files.find(({ path }) => path === CONFIG_PATH);
  if (!configFile) throw refusal("not-initialised", {});
  const [text] = await tree.read([configFile], CONFIG_MAX_BYTES);
  if (text === undefined) throw badConfig("it is a symbolic link, or too large");
  const value = parseTypedJson(text, CONFIG_PATH);
  const config = validate(Config, unknowns === "ignore" ? withoutUnknownKeys(value) : value, CONFIG_PATH);
  const connectors = [
    ...builtInConnectors(config, unknowns),
    ...(await readScriptConnectors(tree, files, unknowns === "ignore")),
  ];
  requireDistinct(connectors);
  return { config, connectors, hasBundle: files.some(({ path }) => path === BUNDLE_PATH) };
}

const projectsByCommit = new LRUCache<string, Project>({ max: 100 });

/** A commit never changes, so a worker reads it once for all the steps and hand-offs that ask. */
export async function readProjectAt(root: string, commit: CommitId): Promise<Project> {
  const project = projectsByCommit.get(commit) ?? (await readProject(commitTree(root, commit)));
  projectsByCommit.set(commit, project);
  return project;
}

/** What decides which commands run is read from origin's default branch, never from a working tree or collected work. */
export async function readPublishedProject(root: string, { base, defaultBranch }: Origin): Promise<Project> {
  return readProjectAt(root, base).catch((error: unknown) => {
    const isOnlyHere = isRefusal(error, "not-initialised") && existsSync(join(root, CONFIG_PATH));
    throw isOnlyHere ? refusal("setup-unpushed", { file: CONFIG_PATH, branch: defaultBranch }) : error;
  });
}

export function chooseConnector({ connectors }: Project, name: string | undefined): Connector {
  const [first] = connectors;
  const names = connectors.map((connector) => connector.name).join(", ");
  if (!first) throw refusal("no-connector", {});
  if (name === undefined && connectors.length > 1) throw refusal("which-connector", { names });
  const chosen = name === undefined ? first : connectors.find((connector) => connector.name === name);
  if (!chosen) throw refusal("unknown-connector", { name: name ?? "", names });
  return chosen;
}

function builtInConnectors(config: Config, unknowns: Unknowns): Connector[] {
  return Object.entries(config.connectors).flatMap(([name, { kind, wipPrefix, ...keys }]) => {
    const host = hosts.find((known) => known.kind === kind);
    if (!host && unknowns === "ignore") return [];
    if (!host)
      throw badConfig(`connectors.${name}.kind: expected one of ${hosts.map((known) => known.kind).join(", ")}`);
    const settings = validate(unknowns === "ignore" ? host.settings : host.settings.strict(), keys, CONFIG_PATH, [
      "connectors",
      name,
    ]);
    const driver = host.driver(name, settings, config);
    return [{ name, kind, wipPrefix: wipPrefix ?? host.wipPrefix, driver, commitsAsItself: host.commitsAsItself }];
  });
}

function requireDistinct(connectors: readonly Connector[]): void {
  for (const [index, { name, wipPrefix }] of connectors.entries()) {
    const twin = connectors.slice(0, index).find((other) => other.name === name || other.wipPrefix === wipPrefix);
    if (twin?.name === name) throw badConfig(`a script connector is also named ${name}`);
    if (twin)
      throw badConfig(
        `the connectors ${twin.name} and ${name} share the prefix ${wipPrefix}, so give one its own wipPrefix`,
      );
  }
}

function badConfig(problem: string): Error {
  return refusal("bad-config", { file: CONFIG_PATH, problem });
}

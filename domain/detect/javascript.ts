import { packageManifest } from "../scaffold/root-files.ts";
import { type Clues, type Ecosystem, type Guess, namedChecks, stepsLike } from "./guess.ts";

/** npm's placeholder, a script that changes the files, and one that never ends. */
const IS_NO_CHECK = /no test specified|--(?:fix|write|watch|watchAll)(?![\w=-])/;
const LOCK_FILES = {
  pnpm: ["pnpm-lock.yaml"],
  yarn: ["yarn.lock"],
  bun: ["bun.lock", "bun.lockb"],
  npm: ["package-lock.json", "npm-shrinkwrap.json"],
};
const STEPS = {
  format: /^(?:npx|pnpm(?: exec)?|yarn) prettier (?:.* )?(?:--check|-c)\b/,
  lint: /^(?:npx|pnpm(?: exec)?|yarn) (?:eslint|biome (?:ci|check|lint))\b(?!.*--(?:fix|write))/,
  typecheck: /^(?:npx|pnpm(?: exec)?|yarn) tsc\b/,
  test: /^(?:(?:npx|pnpm(?: exec)?|yarn) (?:jest|vitest|mocha|ava)|node --test)\b/,
};

export function javaScript({ files, steps }: Clues): Ecosystem | undefined {
  const manifest = packageManifest(files);
  if (!manifest) return undefined;
  const { scripts, packageManager, packages } = manifest;
  const locked = Object.entries(LOCK_FILES).flatMap(([tool, locks]) =>
    locks.some((lock) => files.has(lock)) ? [tool] : [],
  );
  const declared = Object.keys(LOCK_FILES).find((tool) => packageManager.startsWith(`${tool}@`));
  const tool = declared ?? locked[0] ?? "npm";
  // `bun test` is bun's own runner, not the script.
  const command = (name: string): string =>
    name === "test" && tool !== "bun" ? `${tool} test` : `${tool} run ${name}`;
  const checks = Object.keys(scripts).filter(
    (name) => scripts[name]?.trim() && !IS_NO_CHECK.test(expanded(name, scripts)),
  );
  const formatters = checks.filter((name) => /^(?:format|prettier)$/.test(name) && scripts[name]?.includes("--check"));
  const guesses: Guess[] = [
    ...namedChecks(checks, command),
    ...formatters.map((name) => ({ kind: "format" as const, name, run: command(name) })),
    ...stepsLike(steps, STEPS),
  ];

  const isModernYarn = tool === "yarn" && /^__metadata:/m.test(files.get("yarn.lock") ?? "");
  const exact = tool === "npm" ? "npm ci" : `${tool} install ${isModernYarn ? "--immutable" : "--frozen-lockfile"}`;
  const loose =
    { npm: "npm install --no-package-lock", pnpm: "pnpm install --no-frozen-lockfile" }[tool] ?? `${tool} install`;
  const needsInstall = packages.length > 0 || manifest.keys.includes("workspaces");
  const prepares = locked.includes(tool) ? [exact, loose] : [needsInstall ? loose : undefined];
  return { name: tool, setups: prepares.map((prepare) => ({ prepare, guesses })) };
}

/** A script with all the scripts that it calls. */
function expanded(name: string, scripts: Readonly<Record<string, string>>): string {
  const names = new Set([name]);
  for (const each of names)
    for (const [, called = ""] of (scripts[each] ?? "").matchAll(/\b(?:npm|pnpm|yarn|bun)(?: run)? ([\w:.-]+)/g))
      if (Object.hasOwn(scripts, called)) names.add(called);
  return [...names].map((each) => scripts[each]).join("\n");
}

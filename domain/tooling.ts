import picomatch from "picomatch";
import type { Config } from "./config.ts";
import { foldPath } from "./path-folding.ts";

type ToolingGlobs = Pick<Config, "tooling" | "toolingAllow">;

const SCRIPTS = "{js,cjs,mjs,ts,cts,mts,json,yaml,yml}";

/** File names that decide what a gate runs, at any depth. */
// biome-ignore format: an ecosystem to a line or two
const FILE_NAMES = [
  "{gnu,}makefile{,.am,.in}", "*.mk", "justfile", "taskfile.{yml,yaml}", "cmakelists.txt", "cmakepresets.json", "*.cmake",
  "meson.build", "configure{,.ac}", "{build,workspace,module}.bazel", "*.bzl", "dockerfile{,.*}", "{docker-,}compose.{yml,yaml}",
  "{flake,shell,default}.nix", "flake.lock", "mise.toml", "lefthook.{yml,yaml}", "jenkinsfile",
  "package.json", "package-lock.json", "npm-shrinkwrap.json", "yarn.lock", "pnpm-{lock,workspace}.yaml", "bun.lock{,b}",
  "bunfig.toml", "deno.{json,jsonc,lock}", ".npmrc", ".yarnrc{,.yml}", ".pnpmfile.cjs", "binding.gyp", "{turbo,nx,lerna}.json",
  "{ts,js}config{,.*}.json", "biome.json{,c}", ".{eslint,mocha,babel,nyc,prettier}rc{,.*}", `{gulp,grunt}file.${SCRIPTS}`,
  `{vite,vitest,jest,playwright,cypress,ava,karma,wdio,babel,webpack,rollup,eslint,prettier,postcss,next}{,.*}.{config,conf,setup,workspace}.${SCRIPTS}`,
  "go.{mod,sum,work}", "go.work.sum", "magefile.go", "cargo.{toml,lock}", "build.rs", "rust-toolchain{,.toml}",
  "pyproject.toml", "setup.{py,cfg}", "{requirements,constraints}*.{txt,in}", "pipfile{,.lock}", "{poetry,uv,pdm,pixi}.lock",
  "{tox,pytest,mypy}.ini", "{pytest,ruff,pixi}.toml", "{conftest,noxfile,sitecustomize,usercustomize}.py", "environment.{yml,yaml}",
  "gemfile{,.lock}", "*.gemspec", "rakefile", ".rspec", "composer.{json,lock}", "phpunit.xml{,.dist}",
  "pom.xml", "*.gradle{,.kts}", "gradle.{properties,lockfile}", "{gradlew,mvnw}{,.bat,.cmd}", "build.sbt",
  "*.{csproj,fsproj,sln}", "directory.{build,packages}.{props,targets}", "nuget.config", "packages.lock.json",
  "package.{swift,resolved}", "podfile{,.lock}", "mix.{exs,lock}", "pubspec.{yaml,lock}", "*.cabal", "build.zig{,.zon}",
];

const BUILT_IN = [
  ...FILE_NAMES.map((name) => `**/${name}`),
  "{scripts,vendor,gradle,requirements}{,/**}",
  "**/{node_modules,third_party,.cargo}{,/**}",
  "**/vendor/modules.txt",
  ".abcd",
  ".abcd/*.json",
  ".abcd/work/*.json",
  ".abcd/{config,work/reviews,work/rulesets}{,/**}",
];

// The expression that picomatch builds has no `s` flag, so a line break in a name would slip past `**`.
export function matcher(globs: readonly string[]): (folded: string) => boolean {
  const matches = picomatch(
    globs.map((glob) => foldPath(glob).replace(/^\//, "").replace(/\/$/, "/**")),
    { dot: true },
  );
  return (path) => matches(path.replace(/[\n\r\u2028\u2029]/g, "_"));
}

/** The paths whose change could alter what the gates run, and so needs the person's approval. */
export function toolingAmong(paths: readonly string[], { tooling, toolingAllow }: ToolingGlobs): string[] {
  const isListed = matcher([...BUILT_IN, ...tooling]);
  const isAllowed = matcher(toolingAllow);
  return paths.filter((path) => {
    const folded = foldPath(path);
    const isHidden = folded.startsWith(".") && !folded.startsWith(".abcd/");
    return (isHidden || isListed(folded)) && !isAllowed(folded);
  });
}

/** The same for changes, among which a submodule is always tooling. */
export function toolingIn(changes: readonly { path: string; isSubmodule: boolean }[], globs: ToolingGlobs): string[] {
  const submodules = changes.flatMap(({ path, isSubmodule }) => (isSubmodule ? [path] : []));
  return [
    ...new Set([
      ...toolingAmong(
        changes.map(({ path }) => path),
        globs,
      ),
      ...submodules,
    ]),
  ];
}

export function describeTooling({ tooling, toolingAllow }: ToolingGlobs): string {
  const quoted = (globs: readonly string[]): string => globs.map((glob) => `\`${glob}\``).join(", ");
  return [
    "build files, `scripts/`, manifests, lock files, vendored code, submodules, test-runner settings, abcd's own settings, and every top-level hidden file or folder but the records in `.abcd/`",
    tooling.length > 0 && `also ${quoted(tooling)}`,
    toolingAllow.length > 0 && `but not ${quoted(toolingAllow)}`,
  ]
    .filter(Boolean)
    .join("; ");
}

import { type Clues, type Ecosystem, type Guess, stepsLike, usual } from "./guess.ts";

// The languages whose build tool fetches what it needs by itself.

function only(name: string, ...guesses: Guess[][]): Ecosystem {
  return { name, setups: [{ guesses: guesses.flat() }] };
}

export function go({ files, steps, isInstalled }: Clues): Ecosystem | undefined {
  if (!files.has("go.mod")) return undefined;
  const hasLinter = [...files.keys()].some((name) => name.startsWith(".golangci.")) && isInstalled("golangci-lint");
  return only(
    "go",
    stepsLike(steps, {
      lint: /^(?:golangci-lint run|staticcheck)\b/,
      vet: /^go vet\b/,
      test: /^go test (?!.*-(?:run|bench|fuzz)\b).*\.\/\.\.\./,
    }),
    usual({ lint: hasLinter && "golangci-lint run", vet: "go vet ./...", test: "go test ./..." }),
  );
}

export function cargo({ files, steps, mentions }: Clues): Ecosystem | undefined {
  if (!files.has("Cargo.toml")) return undefined;
  const scope = `--workspace${files.has("Cargo.lock") ? " --locked" : ""}`;
  const uses = (tool: string, words: RegExp): boolean =>
    files.has(`${tool}.toml`) || files.has(`.${tool}.toml`) || mentions(words);
  const narrowed = String.raw`(?!.* (?:-p|--package|--manifest-path|--target|--no-run|--no-default-features|--doc|--test|--lib|--fix)(?![\w-]))`;
  return only(
    "cargo",
    stepsLike(steps, {
      format: /^cargo fmt\b.*--check/,
      lint: new RegExp(`^cargo clippy\\b${narrowed}`),
      test: new RegExp(`^cargo (?:test|nextest run)\\b${narrowed}`),
    }),
    usual({
      format: uses("rustfmt", /cargo fmt/) && "cargo fmt --all --check",
      lint: uses("clippy", /clippy/) && `cargo clippy ${scope}`,
      test: `cargo test ${scope}`,
    }),
  );
}

export function java({ files, steps }: Clues): Ecosystem | undefined {
  const hasGradle = [...files.keys()].some((name) => /^(?:build|settings)\.gradle(?:\.kts)?$/.test(name));
  const tools = [
    ...(files.has("pom.xml") ? [...(files.has("mvnw") ? ["./mvnw -B"] : []), "mvn -B"] : []),
    ...(hasGradle ? [...(files.has("gradlew") ? ["./gradlew --no-daemon"] : []), "gradle --no-daemon"] : []),
  ];
  if (tools.length === 0) return undefined;
  const test =
    /^(?!.*(?:deploy|publish|release|sonar|skipTests|test\.skip|-x test))(?:(?:\.\/mvnw|mvn) (?:.* )?(?:test|verify|package)|(?:\.\/gradlew|gradle) (?:.* )?(?:test|check|build))(?: |$)/;
  return only("java", stepsLike(steps, { test }), ...tools.map((tool) => usual({ test: `${tool} test` })));
}

/** Only where nothing else names a test, since CMake often builds a part of a project in another language. */
export function cmake({ files }: Clues): Ecosystem | undefined {
  if (!/enable_testing|include\(CTest\)/i.test(files.get("CMakeLists.txt") ?? "")) return undefined;
  const build = "cmake -S . -B .cmake-build && echo '*' > .cmake-build/.gitignore && cmake --build .cmake-build";
  return only(
    "cmake",
    usual({ test: `${build} && ctest --test-dir .cmake-build --output-on-failure --no-tests=error` }),
  );
}

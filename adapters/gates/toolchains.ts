import { type Dirent, existsSync, readdirSync, readlinkSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve } from "node:path";
import { isWithin } from "../../domain/path-folding.ts";

// What a sandbox shows of the folders that it hides, so that the person's tools work and their logins do not.

/** Version managers and tool installers, whose programs reach beyond their own folder. */
// biome-ignore format: a table
const MANAGERS = [
  ".rustup", ".pyenv", ".rbenv", ".nodenv", ".goenv", ".jenv", ".nvm", ".volta", ".asdf", ".tool-versions", ".sdkman/candidates",
  ".local/share/mise", ".local/share/fnm", ".local/share/uv/python", ".local/share/uv/tools", ".local/share/pipx", ".local/pipx",
];
const NAMES_A_TOOL =
  /CERT|CA_BUNDLE|CAINFO|^(?:(?:JAVA|MAVEN|M2|GRADLE|RUSTUP|VOLTA|ANDROID|GEM)_HOME|(?:PYENV|RBENV|DOTNET)_ROOT|(?:NVM|ASDF|ASDF_DATA|MISE_DATA)_DIR|GOROOT|VIRTUAL_ENV|CONDA_PREFIX)$/;
const LISTS_LIBRARIES = ["LD_LIBRARY_PATH", "PKG_CONFIG_PATH"];
/** All that is shown beside a `bin` whose folder may hold anything. */
const BESIDE_BIN = ["lib", "lib64", "libexec", "include", "pyvenv.cfg"];
const MARKS_AN_INSTALLATION = /^(?:version|release|licen[cs]e.*|pyvenv\.cfg|conda-meta)$/i;
const MAY_HOLD_A_LOGIN =
  /^\.|^id_|cred|token|secret|auth|login|session|passw|key(?!tool)|history|^(?:config|settings|contexts|certs|tls|trust)|\.pem$/i;
const SHARED = /^(?:\.local(?:\/(?:share|state))?|\.config|\.cache|Desktop|Documents|Downloads|)$/;
/** A tool's own dot-folder has its login in a file at the top. */
const DOT_FOLDER = /^(?:\.[^/]+|\.config\/[^/]+)$/;
const MOST_LINKS = 20;

/** The files and folders that the tools on PATH need, of those that are `isHidden`. */
export function toolPaths(
  env: Readonly<Record<string, string>>,
  home: string,
  isHidden: (path: string) => boolean,
): string[] {
  const listed = (name: string): string[] => (env[name] ?? "").split(":").filter(isAbsolute);
  const named = Object.entries(env).flatMap(([name, value]) => (NAMES_A_TOOL.test(name) ? [value] : []));
  const isDotFolder = (path: string): boolean => DOT_FOLDER.test(relative(home, path)) && entriesOf(path).length > 0;
  const paths = new Set([
    ...MANAGERS.map((folder) => join(home, folder)),
    ...named.flatMap((path) => (isDotFolder(path) ? partsOf(path, home) : [path])),
    ...LISTS_LIBRARIES.flatMap(listed),
  ]);
  const folders = new Set([...listed("PATH"), ...(env.VIRTUAL_ENV ? [join(env.VIRTUAL_ENV, "bin")] : [])]);
  for (const folder of folders) {
    if (!existsSync(folder)) continue;
    paths.add(folder);
    folders.add(realpathSync(folder));
    if (isHidden(folder) && ["bin", "shims"].includes(basename(folder)))
      for (const path of partsOf(dirname(folder), home)) paths.add(path);
    // A program may be a link into an installation, as those of pipx and of a virtual environment are.
    for (const target of linkTargets(folder).filter(isHidden)) {
      paths.add(target);
      if (basename(dirname(target)) === "bin") folders.add(dirname(target));
      else for (const path of partsOf(dirname(target), home)) paths.add(path);
    }
  }
  return [...paths]
    .filter((path) => isAbsolute(path) && existsSync(path))
    .flatMap((path) => [path, realpathSync(path)]);
}

/** What belongs to the tool whose programs are in this folder, or in its `bin`. */
function partsOf(folder: string, home: string): string[] {
  const steps = relative(isWithin(folder, home) ? home : "/", folder).split("/");
  const isProject = (name: string): boolean => [".git", ".env"].some((mark) => existsSync(join(folder, name, mark)));
  const entries = entriesOf(folder).filter(({ name }) => !MAY_HOLD_A_LOGIN.test(name) && !isProject(name));
  const isShared = SHARED.test(steps.join("/"));
  // An SDK that is installed by cloning it names its version.
  const isCheckout =
    steps.some((_, index) => existsSync(join(folder, "../".repeat(index), ".git"))) &&
    !entries.some(({ name }) => /^version$/i.test(name));
  const isMarked = entries.some(({ name }) => MARKS_AN_INSTALLATION.test(name)) || /\d\.\d/.test(basename(folder));
  const isDotFolder = DOT_FOLDER.test(steps.join("/"));
  const isOwn = isMarked || isDotFolder || (isWithin(folder, home) && steps.length > 1);
  if (isShared || isCheckout || !isOwn) return BESIDE_BIN.map((name) => join(folder, name));
  return entries
    .filter((entry) => isMarked || !isDotFolder || entry.isDirectory())
    .map(({ name }) => join(folder, name));
}

/** Each step of each link in the folder. */
function linkTargets(folder: string): string[] {
  return entriesOf(folder).flatMap((entry) => {
    const steps: string[] = [];
    try {
      for (let path = join(folder, entry.name); entry.isSymbolicLink() && steps.length < MOST_LINKS; steps.push(path))
        path = resolve(realpathSync(dirname(path)), readlinkSync(path));
    } catch {
      // The last step is no link.
    }
    return steps;
  });
}

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

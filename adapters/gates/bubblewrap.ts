import { dirname, join } from "node:path";
import { execa } from "execa";
import { isWithin } from "../../domain/path-folding.ts";
import { findProgram } from "../system/processes.ts";
import { CACHES, outermost, sandboxVariables, type View } from "./view.ts";

const ISOLATION =
  "--unshare-pid --unshare-ipc --die-with-parent --cap-drop ALL --ro-bind / / --dev /dev --proc /proc".split(" ");
const GATE_FOLDER = "/run/abcd";

/** bubblewrap's path, if it is installed and this kernel lets it run. */
export async function workingBubblewrap(): Promise<string | undefined> {
  const program = await findProgram("bwrap");
  return program && !(await execa(program, [...ISOLATION, "/bin/sh", "-c", ":"], { reject: false })).failed
    ? program
    : undefined;
}

/** The words to put before a command. It finds the clone at a short path, under this name. */
export function bubblewrapCommand(program: string, view: View, name: string): string[] {
  const { clone, gateHome, cache, hidden, shown } = view;
  const home = view.home === "/" ? "/run/abcd-home" : view.home;
  const folder = join(GATE_FOLDER, name);
  const variables = sandboxVariables(home, folder, "/tmp");
  return [
    program,
    ...ISOLATION,
    ...hidden.flatMap((path) => ["--tmpfs", path]),
    ...["--bind", gateHome, home],
    ...readOnly(shown),
    ...CACHES.flatMap((path) => ["--bind", join(cache, path), join(home, path)]),
    // Such as a browser or a virtual environment under ~/.cache, which abcd's own cache has just covered.
    ...readOnly(shown.filter((path) => CACHES.some((own) => isWithin(dirname(path), join(home, own))))),
    ...["--bind", clone, folder, "--chdir", folder],
    ...Object.entries(variables).flatMap((variable) => ["--setenv", ...variable]),
    // These could name read-only folders. Their defaults are in the cache.
    ...["--unsetenv", "CARGO_HOME", "--unsetenv", "GOPATH", "--"],
  ];
}

function readOnly(paths: readonly string[]): string[] {
  return outermost(paths).flatMap((path) => ["--ro-bind-try", path, path]);
}

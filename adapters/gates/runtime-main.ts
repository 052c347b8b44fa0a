import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile, realpath } from "node:fs/promises";
import { dirname, isAbsolute } from "node:path";
import { SandboxManager, type SandboxRuntimeConfig } from "@anthropic-ai/sandbox-runtime";
import { shellWord } from "../../domain/text.ts";

// A program of its own: `sandbox.js <plan> <command…>` runs the command under the sandbox runtime, and is its proxy meanwhile.

export interface RuntimePlan {
  readonly clone: string;
  readonly variables: Readonly<Record<string, string>>;
  /** Undefined leaves the network open. */
  readonly hosts: readonly string[] | undefined;
  readonly hidden: readonly string[];
  readonly shown: readonly string[];
  readonly writable: readonly string[];
}

const [file = "", ...command] = process.argv.slice(2);
const { clone, variables, hosts, hidden, shown, writable }: RuntimePlan = JSON.parse(await readFile(file, "utf8"));
// The runtime puts empty dotfiles in the folder that it starts in, which a check for a clean tree would see.
process.chdir(dirname(file));
// Its proxy's socket goes there too, since /tmp is hidden.
process.env.TMPDIR = dirname(file);
// It shows a folder under its real name alone, so a link on the way to one would be hidden.
const folders = (process.env.PATH ?? "")
  .split(":")
  .map((path) => (isAbsolute(path) ? realpath(path).catch(() => path) : path));
process.env.PATH = (await Promise.all(folders)).join(":");

// Its types want a list of hosts, but with none it leaves the network alone.
const network = {
  allowedDomains: hosts && [...hosts],
  deniedDomains: [],
  allowLocalBinding: true,
  allowAllUnixSockets: true,
};
await SandboxManager.initialize({
  network: network as SandboxRuntimeConfig["network"],
  filesystem: {
    denyRead: [...hidden],
    // On macOS, leave to write in a hidden folder is none to read there.
    allowRead: [...shown, dirname(file), ...(process.platform === "darwin" ? writable : [])],
    allowWrite: [...writable],
    denyWrite: [],
    allowGitConfig: true,
  },
  allowPty: true,
  // Without this, Go's programs cannot check a certificate on macOS.
  enableWeakerNetworkIsolation: !hosts,
});

const settings = Object.entries(variables).map(([name, value]) => `${name}=${value}`);
const words = ["env", "-u", "CARGO_HOME", "-u", "GOPATH", ...settings, ...command].map(shellWord).join(" ");
// On Linux the runtime starts its relay to the proxy beside the command, which could connect before that listens.
const awaitRelay =
  process.platform === "linux" ? "socat -u /dev/null TCP:127.0.0.1:3128,retry=200,interval=0.05; " : "";
const child = spawn(await SandboxManager.wrapWithSandbox(`${awaitRelay}cd ${shellWord(clone)} && ${words}`), {
  shell: true,
  stdio: "inherit",
});
const [exitCode] = await once(child, "exit");
await SandboxManager.reset();
process.exit(exitCode ?? 1);

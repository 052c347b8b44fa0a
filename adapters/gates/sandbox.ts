import { mkdir, symlink } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import type { Config } from "../../domain/config.ts";
import { isWithin } from "../../domain/path-folding.ts";
import { refusal } from "../../domain/refusal.ts";
import { builtFile, removeFolder, writeStored } from "../system/files.ts";
import { findProgram } from "../system/processes.ts";
import { workingBubblewrap } from "./bubblewrap.ts";
import type { RuntimePlan } from "./runtime-main.ts";
import { CACHES, outermost, sandboxVariables, type View } from "./view.ts";

/** bubblewrap alone, or `@anthropic-ai/sandbox-runtime`, which also serves macOS and can limit the network. */
export type Sandbox =
  | { readonly kind: "bubblewrap"; readonly program: string }
  | { readonly kind: "runtime"; readonly program: string; readonly hosts: readonly string[] | undefined };

/** The sandbox that works here, if any. A list of hosts is never passed over. */
export async function findSandbox({
  sandbox,
  sandboxHosts: hosts,
}: Pick<Config, "sandbox" | "sandboxHosts">): Promise<Sandbox | undefined> {
  if (sandbox === "off") return undefined;
  const isMac = process.platform === "darwin";
  const program = isMac ? await findProgram("sandbox-exec") : await workingBubblewrap();
  const needs = isMac ? [] : hosts ? ["socat", "rg"] : [];
  const found = await Promise.all(needs.map(findProgram));
  const missing = [
    ...(program ? [] : [isMac ? "sandbox-exec" : "bubblewrap"]),
    ...needs.filter((_, index) => !found[index]),
  ];
  if (program && missing.length === 0)
    return isMac || hosts ? { kind: "runtime", program, hosts } : { kind: "bubblewrap", program };
  if (sandbox !== "required" && !hosts) return undefined;
  const setting = hosts ? '"sandboxHosts"' : '"sandbox": "required"';
  throw refusal("sandbox-unavailable", { setting, programs: missing.join(" and ").replace(/\brg\b/, "ripgrep") });
}

/** The words to put before a command. Nothing is mounted, so the gate's home has links to the tools and the caches. */
export async function runtimeCommand(view: View, hosts: readonly string[] | undefined): Promise<string[]> {
  const { clone, home, gateHome, cache, hidden, shown } = view;
  const links = [
    ...CACHES.map((path) => [join(cache, path), path] as const),
    ...outermost(shown.filter((path) => isWithin(dirname(path), home))).map(
      (path) => [path, relative(home, path)] as const,
    ),
  ];
  for (const [index, [target, path]] of links.entries()) {
    if (links.slice(0, index).some(([, other]) => isWithin(path, other))) continue;
    await removeFolder(join(gateHome, path));
    await mkdir(dirname(join(gateHome, path)), { recursive: true });
    await symlink(target, join(gateHome, path));
  }

  const scratch = join(dirname(clone), "tmp");
  await mkdir(scratch, { recursive: true });
  const plan: RuntimePlan = {
    clone,
    variables: sandboxVariables(gateHome, clone, scratch),
    hosts,
    hidden,
    shown: outermost(shown),
    writable: [clone, gateHome, cache, scratch],
  };
  const file = join(dirname(clone), "sandbox", "plan.json");
  await writeStored(file, plan);
  return [process.execPath, builtFile("sandbox.js"), file];
}

import * as z from "zod";
import { ensureHome } from "../../adapters/home/home.ts";
import { builtFile } from "../../adapters/system/files.ts";
import { landingBranch } from "../../domain/branches.ts";
import { ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { indented, shellWord } from "../../domain/text.ts";
import { serverBinary } from "../../workers/server/binary.ts";
import { untilInterrupted } from "../interrupt.ts";
import { ui } from "../ui.ts";
import { BUG, createDemoMachine, type DemoMachine } from "./machine.ts";

/** Plays a whole hand-off on a scratch computer, telling `say` as it goes. Gives the last row. */
export async function playDemo(say: (text: string) => void): Promise<unknown> {
  await ensureHome();
  const machine = await createDemoMachine((await serverBinary(ui.note)).path);
  return untilInterrupted(() => play(machine, say)).finally(() => machine.remove());
}

async function play(machine: DemoMachine, say: (text: string) => void): Promise<unknown> {
  const must = async (command: string[], onProgress?: (line: string) => void): Promise<string> => {
    const { stdout, all, failed } = await machine.run(command, onProgress);
    if (failed) throw refusal("demo-failed", {}, all);
    return stdout;
  };
  const git = (...args: string[]): Promise<string> => must(["git", ...args]);
  const abcd = (...args: string[]): string[] => [process.execPath, builtFile("abcd.js"), ...args];
  const shown = async (...args: string[]): Promise<void> => {
    say(`$ abcd ${args.join(" ")}`);
    say(indented(await must(abcd(...args), (line) => say(indented(line)))));
  };

  say("1. A scratch repository with a real bug.");
  const test = await machine.run([process.execPath, "--test"]);
  if (!test.failed) throw refusal("demo-failed", {}, "The test passed before the fix.");
  say(`$ node --test\n  fails: ${/\d+ [!=]=+ \d+/.exec(test.all)?.[0] ?? "total.test.mjs"}`);
  await git("init", "--bare", machine.origin);
  await git("init");
  await git("remote", "add", "origin", machine.origin);

  say("\n2. Set abcd up, write the bug down, and push. The agent here is a script, not a model.");
  say('$ abcd init --gate "node --test" --agent <the scripted agent>');
  const agent = ["node", builtFile("demo-agent.js")].map(shellWord).join(" ");
  await must(abcd("init", "--yes", "--gate", "node --test", "--agent", agent));
  const { id } = z.object({ id: ItemId }).parse(JSON.parse(await must(abcd("capture", BUG, "--json"))));
  say(`$ abcd capture "${BUG}"\n  ${id}`);
  await git("add", "-A");
  await git("commit", "-m", "Start the shop");
  await git("push", "-u", "origin", "main");

  say("\n3. Hand it off. This starts a real Temporal server and a worker.");
  await shown("send", id);
  say("\n4. The agent reports, and abcd runs the gates itself.");
  await shown("wait", id);
  say(`\n5. The landing branch.\n$ git diff main ${landingBranch(id)} -- total.mjs`);
  say(
    indented((await git("diff", "-U1", "main", landingBranch(id), "--", "total.mjs")).split("\n").slice(5).join("\n")),
  );
  say("\n6. Land it. The default branch on origin moves only to files that have passed the gates.");
  await shown("land", "--all", "--push");
  return JSON.parse(await must(abcd("show", id, "--json")));
}

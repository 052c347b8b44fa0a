import * as z from "zod";
import { ensureHome } from "../../activities/home/home.ts";
import { builtFile } from "../../activities/system/installation.ts";
import { landingBranch } from "../../domain/branches.ts";
import { ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { indented, shellWord } from "../../domain/text.ts";
import { serverBinary } from "../../workers/server/binary.ts";
import { untilInterrupted } from "../interrupt.ts";
import { note, type Outcome, print } from "../output.ts";
import { BUG } from "./project.ts";
import { buildStage, type Stage } from "./stage.ts";

export async function run({ json }: { json?: true }): Promise<Outcome> {
  await ensureHome();
  const stage = await buildStage((await serverBinary(note)).path);
  const row = await untilInterrupted(() => play(stage, json ? note : print)).finally(() => stage.strike());
  return {
    json: row,
    text: "\nThe demo's repository, server and worker are gone again.\nNext: run `abcd init` in a repository of your own.",
  };
}

async function play(stage: Stage, say: (text: string) => void): Promise<unknown> {
  const must = async (command: string[], onProgress?: (line: string) => void): Promise<string> => {
    const { stdout, all, failed } = await stage.run(command, onProgress);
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
  const test = await stage.run([process.execPath, "--test"]);
  if (!test.failed) throw refusal("demo-failed", {}, "The test passed before the fix.");
  say(`$ node --test\n  fails: ${/\d+ [!=]=+ \d+/.exec(test.all)?.[0] ?? "total.test.mjs"}`);
  await git("init", "--bare", stage.origin);
  await git("init");
  await git("remote", "add", "origin", stage.origin);

  say("\n2. Set abcd up, write the bug down, and push. The agent here is a script, not a model.");
  say('$ abcd init --gate "node --test" --agent <the scripted agent>');
  await must(
    abcd(
      "init",
      "--yes",
      "--gate",
      "node --test",
      "--agent",
      ["node", builtFile("demo-agent.js")].map(shellWord).join(" "),
    ),
  );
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
  return JSON.parse(await must(abcd("show", id, "--json")));
}

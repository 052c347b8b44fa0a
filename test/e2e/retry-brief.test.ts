import { expect, test } from "vitest";
import { beginArguments, cloudClone, notifyAndWait, project, pushByHand, send, session } from "../support/hand-off.ts";
import { fileMachine } from "../support/scratch.ts";

const machine = fileMachine();

test("no admitted value reaches a retry's brief, whatever it is called", async () => {
  const run =
    '. ./.env; echo "mysql -p$DB_WORD at $REGION $GREETING"; cat private/*; echo "the total is wrong"; test $(cat total.txt) = 5';
  const repository = await project(machine, { config: { gates: [{ name: "db", run }] } });
  const values = ["swordfish", "over the moon", "plum-tree-99", "marmalade"];
  repository.write({
    ".env": `DB_WORD=${values[0]}\nGREETING="${values[1]}"\n`,
    "private/app.json": `{\n  "motto": "${values[3]}"\n}\n`,
    ".abcd/.work.local/settings.json": JSON.stringify({ gates: { files: [".env", "private"], variables: ["REGION"] } }),
  });
  pushByHand(repository, (it) => it.work({ "total.txt": "7\n" }));
  await repository.abcd(["collect", "iss-1"], { env: { REGION: values[2] } });
  await repository.abcd(["retry", "iss-1"]);

  const [brief] = repository.briefs();
  expect(brief).toMatch(/mysql -p\[removed.*the total is wrong/s);
  expect(values.filter((value) => brief.includes(value))).toEqual([]);
});

test("a later session hears of the one before, with the person's notes and a marked cut", async () => {
  const repository = await project(machine);
  async function stop(...flags) {
    await (await session(repository)).handBack("stopped", ...flags);
    await notifyAndWait(repository);
  }
  await send(repository);
  await stop("--failed", "The parser is in the way.");
  await send(repository, "iss-1", "--note", "Use the old parser.");
  expect(repository.briefs()[1]).toMatch(/Another session has worked.*The parser is in the way/s);

  await stop("--failed", "Long. ".repeat(1000));
  await repository.abcd(["retry", "iss-1", "--note", "Keep it short."]);
  expect(repository.briefs()[2]).toMatch(
    /Use the old parser\.\n\nKeep it short\..*cut short here: \d+ more characters/s,
  );
});

test("a session whose machine begin refused blames the host, and bars nothing", async () => {
  const repository = await project(machine, { config: { tools: [{ name: "no-such-tool", gates: ["total"] }] } });
  await send(repository);
  const agent = cloudClone(repository);
  expect((await agent.cloud(beginArguments(repository.briefs()[0]))).exitCode).not.toBe(0);
  await agent.handBack("stopped", "--kind", "stuck");

  expect((await notifyAndWait(repository)).json).toMatchObject({ state: "stopped", reason: { blame: "host" } });
  expect(repository.originGit("log", "abcd-reserved/iss-1")).not.toContain("Handed-Back");
});

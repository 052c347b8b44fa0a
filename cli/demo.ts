import { playDemo } from "../app/demo/demo.ts";
import { note, type Outcome, print } from "./output.ts";

export async function run({ json }: { json?: true }): Promise<Outcome> {
  return {
    json: await playDemo(json ? note : print),
    text: "\nThe demo's repository, server and worker are gone again.\nNext: run `abcd init` in a repository of your own.",
  };
}

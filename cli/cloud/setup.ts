import { repositoryRoot } from "../../activities/git/checkout.ts";
import { setUp } from "../../activities/machine/setup.ts";
import { chooseConnector } from "../../activities/project/project.ts";
import { findPlace } from "../../activities/session/place.ts";
import { refusal } from "../../domain/refusal.ts";
import { note, type Outcome, print } from "../output.ts";

interface Options {
  readonly connector?: string;
  readonly force?: true;
  readonly json?: true;
}

export async function run({ connector: name, force, json }: Options): Promise<Outcome> {
  if (force && !name) throw refusal("usage", { verb: "setup", problem: "--force needs --connector." });
  const root = await repositoryRoot(process.cwd());
  const { project, connector: recognising } = await findPlace(root, name);
  const named = name === undefined ? undefined : chooseConnector(project, name);
  const connector = force ? named : recognising;
  if (!connector) {
    return {
      json: { connector: null, lines: [] },
      text: "No one connector recognises this as its session, so nothing was changed.",
    };
  }
  const lines: string[] = [];
  await setUp(root, project.config, connector, (line) => {
    lines.push(line);
    (json ? note : print)(line);
  });
  return { json: { connector: connector.name, lines }, text: "" };
}

import { existsSync, readFileSync } from "node:fs";
import { Client, Connection } from "@temporalio/client";
import { onTestFinished } from "vitest";
import { project } from "./hand-off.ts";
import { drainRule } from "./records.ts";

/** A host whose session is over by the time its launch returns. Plain git, since these tests launch dozens. */
export const INSTANT_SESSION = `(set -e; work=$(mktemp -d); git clone -q --no-local "$(git remote get-url origin)" "$work"; cd "$work"
echo done > "$ABCD_ITEM.txt"; git add -A; git commit -qm "Do it" -m "Assisted-by: None"; mkdir -p .abcd/work/cloud-reports
printf -- '---\\nitem: %s\\nstate: handed-back\\nchannel: branch\\nfinished_at: %s\\n---\\nDone.\\n' "$ABCD_ITEM" "$(date -u +%FT%TZ)" > ".abcd/work/cloud-reports/$ABCD_ITEM.md"
git add -A; git commit -qm Report; git push -q origin "HEAD:refs/heads/$ABCD_BRANCH"; rm -rf "$work"; echo id=s)`;

export function backlog(machine, issues, { rule = drainRule(), config, launch = INSTANT_SESSION, scripts } = {}) {
  const gates = [{ name: "work", run: "ls *-*.txt" }];
  return project(machine, {
    launch,
    scripts,
    config: { gates, poll: "300ms", ...config },
    files: Object.assign({}, rule, ...issues),
  });
}

export const drain = (repository, ...args) => repository.abcd(["drain", ...args, "--json"]);
export const launched = (repository) => repository.briefs().map((brief) => /^# Work item (.*)/.exec(brief)[1]);
export const results = ({ json }) =>
  Object.fromEntries(json.issues.map(({ id, result, rule }) => [id, result ?? rule]));

/** Sets `notify`, and gives a way to read what it has been told of drains. */
export function drainNews(repository) {
  const file = `${repository.origin}-news`;
  const notify = `{ tr -d '\\n'; echo; } >>'${file}'`;
  repository.write({ ".abcd/.work.local/settings.json": JSON.stringify({ notify }) });
  const lines = () => (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : []);
  return () =>
    lines()
      .map((line) => JSON.parse(line))
      .filter(({ kind }) => kind === "drain");
}

/** A client of the machine's own server, as anyone on loopback could make. */
export async function temporalOf(machine) {
  const { address, namespace } = (await machine.abcd(["server", "status", "--json"])).json;
  const connection = await Connection.connect({ address });
  onTestFinished(() => connection.close());
  return new Client({ connection, namespace });
}

import { loadEmbargo } from "../activities/embargo/store.ts";
import { resolveCommit } from "../activities/git/history.ts";
import { workingTree } from "../activities/git/tree.ts";
import { checkedBrief, previewFacts } from "../activities/hand-off/sendable.ts";
import { fromLedger, readIssueItem } from "../activities/items/work-item.ts";
import { readReadyItem } from "../activities/ledger/items.ts";
import { chooseConnector, readProject } from "../activities/project/project.ts";
import { isGithubItem } from "../domain/ids.ts";
import { locateItem } from "./hand-offs/item.ts";
import { note, type Outcome } from "./output.ts";

/** Previews from the working tree, so it neither fetches nor writes. */
export async function run(typed: string, options: { connector?: string; note?: string }): Promise<Outcome> {
  const { checkout, item: id } = await locateItem(typed);
  const tree = workingTree(checkout.root);
  const project = await readProject(tree);
  const connector = chooseConnector(project, options.connector);
  const item = isGithubItem(id) ? await readIssueItem(checkout, id) : fromLedger(await readReadyItem(tree, id));
  const head = await resolveCommit(checkout.root, "HEAD");
  const facts = previewFacts(item, project, connector, options);
  const { brief, warnings } = await checkedBrief(facts, item.text, head && (await loadEmbargo(checkout.root, head)));
  for (const text of [...item.notes, ...warnings]) note(text);
  return { json: { item: id, connector: connector.name, branch: facts.branch, brief }, text: brief };
}

import { checkedBrief, previewFacts } from "../activities/hand-off/sendable.ts";
import { loadEmbargo } from "../adapters/embargo/store.ts";
import { resolveCommit } from "../adapters/git/history.ts";
import { workingTree } from "../adapters/git/tree.ts";
import { chooseConnector, readProject } from "../adapters/project/project.ts";
import { trackerOf } from "../adapters/trackers/registry.ts";
import type { ItemId } from "../domain/ids.ts";
import { locateItem } from "./checkout.ts";
import { ui } from "./ui.ts";

/** Previews from the working tree, so it runs no `git fetch` and writes nothing. */
export async function previewBrief(
  typed: string,
  options: { connector?: string; note?: string },
): Promise<{ item: ItemId; connector: string; branch: string; brief: string }> {
  const { checkout, item: id } = await locateItem(typed);
  const project = await readProject(workingTree(checkout.root));
  const connector = chooseConnector(project, options.connector);
  const item = await trackerOf(id).preview(checkout, id);
  const head = await resolveCommit(checkout.root, "HEAD");
  const facts = previewFacts(item, project, connector, options);
  const { brief, warnings } = await checkedBrief(facts, item.text, head && (await loadEmbargo(checkout.root, head)));
  for (const text of [...item.notes, ...warnings]) ui.note(text);
  return { item: id, connector: connector.name, branch: facts.branch, brief };
}

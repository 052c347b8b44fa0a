import { forgeKindOf } from "../../adapters/forges/registry.ts";
import type { Checkout } from "../../adapters/git/checkout.ts";
import { readCommits } from "../../adapters/git/commits.ts";
import { commitTree } from "../../adapters/git/tree.ts";
import { maskText } from "../../adapters/scan/text.ts";
import { subjectOf } from "../../domain/commit.ts";
import type { CommitId } from "../../domain/ids.ts";
import { isWithin } from "../../domain/path-folding.ts";
import { ABCD_FOLDER } from "../../domain/scaffold/ignore-lists.ts";
import type { Embargo } from "../../domain/scan/embargo.ts";
import type { Conventions } from "../../domain/ship/pull-text.ts";

const LARGEST_TEMPLATE_BYTES = 10_000;

/** What a forge would offer a person who opened this pull request by hand. */
export async function readConventions(
  checkout: Checkout,
  base: CommitId,
  head: CommitId,
  embargo: Embargo | undefined,
): Promise<Conventions> {
  const { root } = checkout;
  const tree = commitTree(root, base);
  const [commits, files] = await Promise.all([readCommits(root, ["--no-merges", head, `^${base}`]), tree.list()]);
  // A commit that only moves the item's record is no part of the change.
  const changes =
    commits.length > 1 ? commits.filter(({ paths }) => !paths.every((path) => isWithin(path, ABCD_FOLDER))) : commits;
  const { pullTemplate } = await forgeKindOf(checkout);
  const templates = files.filter(({ path }) => pullTemplate.test(path));
  const [template] = await tree.read(templates.slice(0, 1), LARGEST_TEMPLATE_BYTES);
  const [only] = changes.length === 1 ? changes : [];
  return {
    subject: only && (await maskText(subjectOf(only.message), embargo)),
    template: template && (await maskText(template, embargo)),
  };
}

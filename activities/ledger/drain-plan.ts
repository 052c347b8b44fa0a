import { anchorOf } from "../../domain/drain/deferral.ts";
import { type Disposition, disposeAll } from "../../domain/drain/disposition.ts";
import { factsOf, intentsToConsult, readOpenIssue, type Surroundings } from "../../domain/drain/ledger-facts.ts";
import { DECISIONS_FOLDER, type DrainRule, drainRuleOf } from "../../domain/drain/rule.ts";
import type { ItemId } from "../../domain/ids.ts";
import { distinctRecords, filesOf, idKey, refuseDuplicate } from "../../domain/ledger/catalog.ts";
import { parseIntent } from "../../domain/ledger/intent.ts";
import { MAX_RECORD_BYTES, orFault } from "../../domain/ledger/record.ts";
import { refusal } from "../../domain/refusal.ts";
import type { Checkout } from "../git/checkout.ts";
import type { Origin } from "../git/fetch.ts";
import { complaint, tryGit } from "../git/git.ts";
import { commitTree, type Tree } from "../git/tree.ts";
import { type Ledger, openLedger, type RecordFile } from "./ledger.ts";

export async function readDrainRule(tree: Tree): Promise<DrainRule> {
  const files = await tree.list(DECISIONS_FOLDER);
  const texts = await tree.read(files, MAX_RECORD_BYTES);
  return drainRuleOf(files.map(({ path, kind }, index) => ({ path, isLink: kind === "link", text: texts[index] })));
}

/** Every open issue's disposition on origin's default branch, the eligible ones first and in order. */
export async function planDrain(
  checkout: Checkout,
  origin: Origin,
): Promise<{ rule: DrainRule; dispositions: Disposition[] }> {
  const tree = commitTree(checkout.root, origin.base);
  const [rule, ledger] = await Promise.all([readDrainRule(tree), openLedger(tree)]);
  const files = distinctRecords(ledger.catalog).filter(isOpenIssue);
  return { rule, dispositions: await disposeFiles(checkout, ledger, files, rule) };
}

/** The rule and one issue, read afresh. There is no disposition for what is not an open issue. */
export async function disposeOne(
  checkout: Checkout,
  origin: Origin,
  id: ItemId,
): Promise<{ rule: DrainRule; disposition: Disposition | undefined }> {
  const tree = commitTree(checkout.root, origin.base);
  const [rule, ledger] = await Promise.all([readDrainRule(tree), openLedger(tree)]);
  const files = filesOf(ledger.catalog, id).filter(isOpenIssue).slice(0, 1);
  const [disposition] = await disposeFiles(checkout, ledger, files, rule);
  return { rule, disposition };
}

function isOpenIssue(file: RecordFile): boolean {
  return file.family === "iss" && !file.finished;
}

async function disposeFiles(
  checkout: Checkout,
  ledger: Ledger,
  files: readonly RecordFile[],
  rule: DrainRule,
): Promise<Disposition[]> {
  const { tree, catalog } = ledger;
  const texts = await tree.read(files, MAX_RECORD_BYTES);
  const readings = files.map((file, index) => readOpenIssue(catalog, file, texts[index]));
  const issues = readings.flatMap((reading) => ("issue" in reading ? [reading.issue] : []));
  const [intents, anchor] = await Promise.all([
    readIntents(ledger, issues.flatMap(intentsToConsult)),
    issues.some((issue) => issue.deferred_after) ? readAnchor(checkout) : undefined,
  ]);
  const facts = readings.map((reading) => factsOf(reading, { catalog, intents, anchor }));
  return disposeAll(facts, rule);
}

async function readIntents({ tree, catalog }: Ledger, ids: readonly string[]): Promise<Surroundings["intents"]> {
  const files = [...new Set(ids)].flatMap((id) => filesOf(catalog, id));
  const texts = await tree.read(files, MAX_RECORD_BYTES);
  return new Map(
    files.map((file, index) => {
      const intent = orFault(() => {
        refuseDuplicate(catalog, file.id);
        return parseIntent(file, texts[index]);
      });
      return [idKey(file.id), intent];
    }),
  );
}

/** From origin, since a clone may lack its tags or have private ones. */
async function readAnchor({ root }: Checkout): Promise<string | undefined> {
  const listing = await tryGit(root, ["ls-remote", "--tags", "--refs", "origin"]);
  if (listing.exitCode !== 0) throw refusal("release-tags-unreadable", {}, complaint(listing.stderr));
  return anchorOf(listing.stdout.match(/(?<=\trefs\/tags\/).+/g) ?? []);
}

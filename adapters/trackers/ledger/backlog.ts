import { anchorOf, type IssueFacts } from "../../../domain/drain/disposition.ts";
import {
  factsOf,
  type RecordContext,
  type RecordSummary,
  readOpenRecord,
  summariseRecord,
} from "../../../domain/drain/ledger-facts.ts";
import { DECISIONS_FOLDER, type DrainRule, drainRuleOf } from "../../../domain/drain/rule.ts";
import type { ItemId } from "../../../domain/ids.ts";
import { distinctRecords, filesOf, ISSUES_FOLDER, idKey, refuseDuplicate } from "../../../domain/ledger/catalog.ts";
import { MAX_RECORD_BYTES, orFault } from "../../../domain/ledger/record.ts";
import { refusal } from "../../../domain/refusal.ts";
import { cacheIn, NO_CACHE } from "../../git/cache.ts";
import type { Checkout } from "../../git/checkout.ts";
import { gitComplaint, tryGit } from "../../git/git.ts";
import type { Tree } from "../../git/tree.ts";
import { type Ledger, openLedger, type RecordFile } from "./ledger.ts";

export async function readDrainRule(tree: Tree): Promise<DrainRule> {
  const files = await tree.list(DECISIONS_FOLDER);
  const texts = await tree.read(files, MAX_RECORD_BYTES);
  return drainRuleOf(files.map(({ path, kind }, index) => ({ path, isLink: kind === "link", text: texts[index] })));
}

interface Backlog {
  readonly facts: IssueFacts[];
  /** The record of each of those issues. */
  readonly records: ReadonlyMap<string, { readonly file: RecordFile; readonly title: string }>;
  readonly ledger: Ledger;
}

/** What the drain needs to know of the open issues in a commit's tree: all of them, or one. */
export async function readBacklog(checkout: Checkout, tree: Tree, only?: ItemId): Promise<Backlog> {
  const ledger = await openLedger(tree);
  const { catalog } = ledger;
  const files = only
    ? filesOf(catalog, only).filter(isOpenIssue).slice(0, 1)
    : distinctRecords(catalog).filter(isOpenIssue);
  const summarise = async (some: readonly RecordFile[]): Promise<(RecordSummary | undefined)[]> => {
    const texts = await tree.read(some, MAX_RECORD_BYTES);
    return some.map((file, index) => (texts[index] === undefined ? undefined : summariseRecord(file, texts[index])));
  };
  // An issue that is about to be sent is read afresh.
  const summaries = await (only ? NO_CACHE : cacheIn(checkout))("records", files, versionOf, summarise);
  const records = files.map((file, index) => ({ file, summary: summaries[index] ?? summariseRecord(file, undefined) }));
  const readings = records.map(({ file, summary }) => readOpenRecord(catalog, file, summary));
  const issues = readings.filter((reading) => "intentsToConsult" in reading);
  const consulted = issues.flatMap((issue) => issue.intentsToConsult);
  const hasDeferral = issues.some((issue) => issue.deferral);
  const [intents, anchor] = await Promise.all([
    readIntents(ledger, consulted),
    hasDeferral ? readAnchor(checkout) : undefined,
  ]);
  return {
    facts: readings.map((reading) => factsOf(reading, { intents, anchor })),
    records: new Map(records.map(({ file, summary }) => [file.id, { file, title: summary.title }])),
    ledger,
  };
}

export function versionOf({ kind, blob, path }: RecordFile): string {
  return `${kind} ${blob} ${path.slice(ISSUES_FOLDER.length)}`;
}

function isOpenIssue(file: RecordFile): boolean {
  return file.family === "iss" && !file.finished;
}

async function readIntents({ tree, catalog }: Ledger, ids: readonly string[]): Promise<RecordContext["intents"]> {
  if (ids.length === 0) return new Map();
  // It brings a Markdown parser, which most plans never need.
  const { parseIntent } = await import("../../../domain/ledger/intent.ts");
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
  if (listing.exitCode !== 0) throw refusal("release-tags-unreadable", {}, gitComplaint(listing.stderr));
  return anchorOf(listing.stdout.match(/(?<=\trefs\/tags\/).+/g) ?? []);
}

import { anchorOf, type IssueFacts } from "../../../domain/drain/disposition.ts";
import {
  factsOf,
  type OpenRecord,
  type RecordContext,
  readOpenRecord,
  summariseRecord,
} from "../../../domain/drain/ledger-facts.ts";
import { DECISIONS_FOLDER, type DrainRule, drainRuleOf } from "../../../domain/drain/rule.ts";
import type { CommitId, ItemId } from "../../../domain/ids.ts";
import {
  distinctRecords,
  filesOf,
  ISSUES_FOLDER,
  idKey,
  oldestFirst,
  refuseDuplicate,
} from "../../../domain/ledger/catalog.ts";
import { MAX_RECORD_BYTES, orFault } from "../../../domain/ledger/record.ts";
import type { Stray } from "../../../domain/ledger/strays.ts";
import { refusal } from "../../../domain/refusal.ts";
import { type Cache, cacheIn, NO_CACHE } from "../../git/cache.ts";
import type { Checkout } from "../../git/checkout.ts";
import { gitComplaint, tryGit } from "../../git/git.ts";
import { commitTree, type Tree } from "../../git/tree.ts";
import { type Ledger, openLedger, type RecordFile } from "./ledger.ts";

export async function readDrainRule(tree: Tree): Promise<DrainRule> {
  const files = await tree.list(DECISIONS_FOLDER);
  const texts = await tree.read(files, MAX_RECORD_BYTES);
  return drainRuleOf(files.map(({ path, kind }, index) => ({ path, isLink: kind === "link", text: texts[index] })));
}

/** An open issue, as far as one commit tells. */
type OpenIssue = OpenRecord & {
  readonly title: string;
  /** Names its record's path and text. */
  readonly version: string;
};

interface Listing {
  readonly issues: readonly OpenIssue[];
  readonly strays: readonly Stray[];
  /** Every record's text could be read. */
  readonly isWhole: boolean;
}

interface Backlog {
  readonly facts: IssueFacts[];
  readonly issues: ReadonlyMap<string, OpenIssue>;
  readonly strays: readonly Stray[];
  /** Listed on first use. */
  ledger(): Promise<Ledger>;
}

/** What the drain needs to know of the open issues at a commit: all of them, or one. */
export async function readBacklog(checkout: Checkout, commit: CommitId, only?: ItemId): Promise<Backlog> {
  let opened: Promise<Ledger> | undefined;
  const ledger = (): Promise<Ledger> => {
    opened ??= openLedger(commitTree(checkout.root, commit));
    return opened;
  };
  // An issue that is about to be sent is read afresh.
  const cache = only ? NO_CACHE : cacheIn(checkout);
  const list = async (): Promise<Listing[]> => [await listOpenIssues(await ledger(), cache, only)];
  const [{ issues = [], strays = [] } = {}] = await cache("backlog", [commit], String, list, ({ isWhole }) => isWhole);
  const readable = issues.filter((issue) => "remedy" in issue);
  const consulted = readable.flatMap((issue) => issue.intentsToConsult ?? []);
  const [intents, anchor] = await Promise.all([
    consulted.length > 0 ? readIntents(await ledger(), consulted) : new Map(),
    readable.some((issue) => issue.deferral) ? readAnchor(checkout) : undefined,
  ]);
  const context = { intents, anchor };
  return {
    facts: issues.map((issue) => factsOf(issue, context)),
    issues: new Map(issues.map((issue) => [issue.id, issue])),
    strays,
    ledger,
  };
}

/** Parses only the records that have changed since the last time. The list is kept sorted, which makes each plan's own sort quick. */
async function listOpenIssues({ tree, catalog, strays }: Ledger, cache: Cache, only?: ItemId): Promise<Listing> {
  const files = only
    ? filesOf(catalog, only).filter(isOpenIssue).slice(0, 1)
    : distinctRecords(catalog).filter(isOpenIssue).sort(oldestFirst);
  const summaries = await cache("records", files, versionOf, async (unseen) => {
    const texts = await tree.read(unseen, MAX_RECORD_BYTES);
    return unseen.map((file, index) => (texts[index] === undefined ? undefined : summariseRecord(file, texts[index])));
  });
  const issues = files.map((file, index) => {
    const summary = summaries[index] ?? summariseRecord(file, undefined);
    return Object.assign(readOpenRecord(catalog, file, summary), { title: summary.title, version: versionOf(file) });
  });
  return { issues, strays: strays(), isWhole: !summaries.includes(undefined) };
}

function versionOf({ kind, blob, path }: RecordFile): string {
  return `${kind} ${blob} ${path.slice(ISSUES_FOLDER.length)}`;
}

export function isOpenIssue(file: RecordFile): boolean {
  return file.family === "iss" && !file.finished;
}

async function readIntents({ tree, catalog }: Ledger, ids: readonly string[]): Promise<RecordContext["intents"]> {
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

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import * as z from "zod";
import { copyAdmittedFiles } from "../../adapters/gates/admitted.ts";
import { openCheckout, openOwnCheckout, writableLocalPath } from "../../adapters/git/checkout.ts";
import { fetchFromCheckout } from "../../adapters/git/clone.ts";
import { fillClone, filtersFor, keepSettings, readUnappliedFilters } from "../../adapters/git/fill.ts";
import { git } from "../../adapters/git/git.ts";
import { resolveCommit } from "../../adapters/git/history.ts";
import { commitOwn, pushOwn, requireIdentity } from "../../adapters/git/own-commits.ts";
import { setOriginAndAuthor } from "../../adapters/git/porcelain.ts";
import { readOwnSettings } from "../../adapters/git/settings.ts";
import { hasUncommittedChanges } from "../../adapters/git/status.ts";
import { newTrialPaths, recordTrial, type Trial, type TrialPaths } from "../../adapters/home/trials.ts";
import { localHost } from "../../adapters/hosts/registry.ts";
import { removeFolder, writeStored } from "../../adapters/system/files.ts";
import { cancelSignal, environment, inScope } from "../../adapters/system/scope.ts";
import { captureRecord } from "../../adapters/trackers/ledger/write.ts";
import { EDITS_PATH, editableText } from "../../adapters/working-copy/init-edits.ts";
import { jsonText, removeProjectFile, writeProjectFile } from "../../adapters/working-copy/project-files.ts";
import { readPersonalSettings } from "../../adapters/working-copy/settings.ts";
import { isSetUpFault } from "../../domain/gate-failure.ts";
import { describeGates } from "../../domain/gate-names.ts";
import { type CommitId, ItemId } from "../../domain/ids.ts";
import { CONFIG_PATH } from "../../domain/paths.ts";
import { refusal } from "../../domain/refusal.ts";
import { parseTypedJson, validate } from "../../domain/settings-file.ts";
import { currentRoot } from "../checkout.ts";
import { describeFailures } from "../init/gates.ts";
import { initRepository } from "../init/init.ts";
import { ui } from "../ui.ts";

export interface BeginOptions {
  readonly agent?: string;
  readonly gate?: readonly string[];
  readonly check?: boolean;
}

const CAPTURE = {
  severity: "minor",
  category: "observation",
  source: "user-observation",
  foundDuring: "abcd try",
} as const;

/** A scratch copy of the person's HEAD, with abcd set up and the task as an item on its origin. */
export async function beginTrial(task: string, { agent, gate, check = true }: BeginOptions): Promise<Trial> {
  const theirs = await currentRoot();
  const head = await resolveCommit(theirs, "HEAD");
  if (!head) throw refusal("no-commit", {});
  if (await hasUncommittedChanges(theirs))
    ui.note("Uncommitted changes are left out: the agent works on a copy of HEAD.");
  const paths = await newTrialPaths();
  const { root } = paths;
  try {
    await copyRepository(theirs, head, paths);
    await clearSetUp(root, gate !== undefined);
    // The agent itself runs with the person's rights here, so holding back the gates would guard nothing.
    const options = {
      yes: true,
      connector: localHost.kind,
      agent,
      gate,
      check,
      keepsRedTests: true,
      collect: "auto",
    } as const;
    const { project, files, advice, ...failures } = await withTheirFormatters(theirs, () =>
      initRepository(root, options),
    );
    const account = describeFailures(failures, project.config);
    const { failing, leftOut } = failures;
    if (failing.some(isSetUpFault) || (project.config.gates.length === 0 && leftOut.length > 0))
      throw refusal("gates-cannot-pass", {}, account.join("\n"));
    ui.note([...account, describeGates(project.config), ...advice].join("\n"));
    const record = await captureRecord(root, "issue", { ...CAPTURE, text: task, blockedBy: [] });
    const written = [...files.map(({ path }) => path), record.path].filter((path) => existsSync(join(root, path)));
    const trial = { ...paths, head, item: ItemId.parse(record.id), setUp: await publishSetUp(root, head, written) };
    await recordTrial(trial);
    return trial;
  } catch (error) {
    await removeFolder(paths.folder);
    throw error;
  }
}

/** The copy has no packages installed, and `init` lays its edits out with the repository's own formatter. */
function withTheirFormatters<Result>(theirs: string, work: () => Result): Result {
  const PATH = [environment().PATH, join(theirs, "node_modules", ".bin")].join(delimiter);
  return inScope({ environment: { ...environment(), PATH }, signal: cancelSignal() }, work);
}

export const TRIAL_BRANCH = "main";

/** Makes the scratch origin from one commit of the person's, and a checkout of it. Their repository is only read. */
async function copyRepository(theirs: string, head: CommitId, { folder, root }: TrialPaths): Promise<void> {
  const author = await requireIdentity(theirs, "author");
  const origin = join(folder, "origin.git");
  const format = await git(theirs, ["rev-parse", "--show-object-format"]);
  const options = { config: ["protocol.version=2", "protocol.file.allow=always"] };
  await git(folder, ["init", `--object-format=${format}`, root]);
  const source = await openOwnCheckout(theirs);
  const settings = await readOwnSettings(theirs);
  await keepSettings(root, settings.fill);
  await fetchFromCheckout(root, theirs, [head]);
  await fillClone(source, settings, root, ["-B", TRIAL_BRANCH, head]);
  await keepSettings(root, [
    ...filtersFor(source, settings, await readUnappliedFilters(root)),
    ...settings.reach.filter((setting) => !setting.startsWith("remote.")),
  ]);
  const { gates } = await readPersonalSettings(theirs);
  await writeStored(await writableLocalPath(root, "settings.json"), { gates });
  await copyAdmittedFiles(theirs, root, gates.files);
  await git(root, ["clone", "--progress", "--bare", "--", root, origin], options);
  await setOriginAndAuthor(root, origin, author);
}

/** In a copy that has abcd already, makes room for the trial's own connector and, if it names some, its own gates. */
async function clearSetUp(root: string, hasOwnGates: boolean): Promise<void> {
  await removeProjectFile(root, EDITS_PATH);
  const text = await editableText(root, CONFIG_PATH);
  if (!text) return;
  const config = validate(z.looseObject({}), parseTypedJson(text, CONFIG_PATH), CONFIG_PATH);
  const cleared = { connectors: {}, trackingIssue: undefined, ...(hasOwnGates ? { gates: [], tools: [] } : {}) };
  await writeProjectFile(root, CONFIG_PATH, jsonText({ ...config, ...cleared }));
}

/** Commits these paths on top of `head`, even where the repository ignores them, and pushes to the scratch origin. */
async function publishSetUp(root: string, head: CommitId, paths: readonly string[]): Promise<CommitId> {
  await git(root, ["add", "--verbose", "--force", "--", ...paths]);
  const commit = await commitOwn(
    root,
    await git(root, ["write-tree"]),
    [head],
    "Set up abcd\n\nAssisted-by: abcd:dev\n",
  );
  await git(root, ["reset", commit]);
  await pushOwn(await openCheckout(root), commit, TRIAL_BRANCH);
  return commit;
}

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { repositoryRoot } from "../../activities/git/checkout.ts";
import { removeFolder } from "../../activities/git/clone.ts";
import { git } from "../../activities/git/git.ts";
import { resolveCommit } from "../../activities/git/history.ts";
import { thisComputer } from "../../activities/hosts/registry.ts";
import { captureRecord } from "../../activities/ledger/capture.ts";
import { cancelSignal, environment, inScope } from "../../activities/system/scope.ts";
import { clearSetUp, copyRepository, publishSetUp } from "../../activities/try/copy.ts";
import { newTrialPlace, recordTrial, type Trial } from "../../activities/try/trial.ts";
import { ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { setUp } from "../init/set-up.ts";
import { describeGates } from "../init/view.ts";
import { note } from "../output.ts";

export interface BeginOptions {
  readonly agent?: string;
  readonly gate?: readonly string[];
}

const CAPTURE = {
  severity: "minor",
  category: "observation",
  source: "user-observation",
  foundDuring: "abcd try",
} as const;

/** A scratch copy of the person's HEAD, with abcd set up and the task as an item on its origin. */
export async function beginTrial(task: string, { agent, gate }: BeginOptions): Promise<Trial> {
  const theirs = await repositoryRoot(process.cwd());
  const head = await resolveCommit(theirs, "HEAD");
  if (!head) throw refusal("no-commit", {});
  if ((await git(theirs, ["status", "--porcelain"])) !== "")
    note("Uncommitted changes are left out: the agent works on a copy of HEAD.");
  const place = await newTrialPlace();
  const { root } = place;
  try {
    await copyRepository(theirs, head, place);
    await clearSetUp(root, gate !== undefined);
    // The agent itself runs with the person's rights here, so holding back the gates would guard nothing.
    const options = { yes: true, connector: thisComputer.kind, agent, gate, collect: "auto" } as const;
    const { project, files, advice } = await withTheirFormatters(theirs, () => setUp(root, options));
    note([describeGates(project), ...advice].join("\n"));
    const record = await captureRecord(root, "issue", { ...CAPTURE, text: task, blockedBy: [] });
    const paths = [...files.map(({ path }) => path), record.path].filter((path) => existsSync(join(root, path)));
    const trial = { ...place, head, item: ItemId.parse(record.id), setUp: await publishSetUp(root, head, paths) };
    await recordTrial(trial);
    return trial;
  } catch (error) {
    await removeFolder(place.folder);
    throw error;
  }
}

/** The copy has no packages installed, and `init` lays its edits out with the repository's own formatter. */
function withTheirFormatters<Result>(theirs: string, work: () => Result): Result {
  const PATH = [environment().PATH, join(theirs, "node_modules", ".bin")].join(delimiter);
  return inScope({ environment: { ...environment(), PATH }, signal: cancelSignal() }, work);
}

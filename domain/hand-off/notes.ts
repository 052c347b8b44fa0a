import { listSome, oneLine, pluralise, shellWord } from "../text.ts";

// What a row says beside its state. A step and a later reading may each find the same thing, and use the same words.

export const NOTHING_CHECKED = "There were no gates, so nothing was checked.";
export const SKIP_CI_REMOVED = "A mark that would keep CI from running was taken out of a commit message.";
export const WAS_REVERTED =
  "This work was on the default branch, and has been reverted there. The item can be sent again.";
export const EARLIER_WORK_LANDED =
  "What landed is the work of an earlier attempt. The last attempt added nothing to it.";

export interface ItemState {
  readonly isClosed: boolean;
  readonly record: string | undefined;
}

/** What has become of an item since its session was given the text `sent`. */
export function notesOnItem(sent: string | undefined, { isClosed, record }: ItemState): string[] {
  if (isClosed) return ["The item has been closed since it was sent. This work may no longer be wanted."];
  return sent && sent !== record
    ? ["The item's text has changed since it was sent. This work answers the old text."]
    : [];
}

export function noteOnDroppedCommits(count: number): string {
  return `The session began from ${pluralise(count, "commit")} that the default branch no longer has. Only the session's own commits were taken, but its branch on origin still holds the rest.`;
}

export function noteOnDroppedBase(item: string): string {
  return `It is built on commits that have since been taken off the default branch, and a push would bring them back. Run \`abcd collect ${item}\` first.`;
}

export function noteOnUncheckedCommits(item: string): string {
  return `Its branch has changed since it passed. \`abcd land ${item}\` checks it as it stands.`;
}

export function noteOnLaterPush(branch: string, words: string): string {
  return `${branch} has moved since this work was taken. \`abcd collect ${words}\` takes what it has now.`;
}

export function noteOnMovedBranches(item: string, branches: readonly string[]): string {
  return `Since it was sent, these branches have moved: ${listSome(branches)}. If one has its work, take that with a command like \`abcd collect ${item} --from ${shellWord(branches[0] ?? "")}\`.`;
}

export function noteOnFilter(filter: string): string {
  return `abcd could not apply the git filter "${oneLine(filter, 60)}" in its clone, so the gates see those files as git stores them. To give them yours, name the files in gates.files (docs/gates.md).`;
}

export function noteOnPull(url: string): string {
  return `It was proposed in ${url}, and has not been merged.`;
}

export function noteOnSharedCommits(items: readonly string[]): string {
  return `It shares commits with the work on ${listSome(items)}. They land with it, whatever becomes of that work.`;
}

export function noteOnChangedFiles(step: string, paths: readonly string[]): string {
  return `${step} changes tracked files, as it does without this work: ${listSome(paths)}.`;
}

export function noteOnNewGates(item: string, gates: readonly string[]): string {
  return `The gates have changed since this work passed, and these have not run on it: ${listSome(gates)}. Run \`abcd collect ${item}\`.`;
}

export function noteOnClosedIssues(issues: readonly string[]): string {
  return `Its commit messages may close other issues when it lands: ${listSome(issues)}.`;
}

export function noteOnSalvage(why: string): string {
  return `This work was salvaged: ${why}. It may be unfinished.`;
}

export function noteOnOtherBranch(branch: string): string {
  return `This work was taken from the branch ${listSome([branch])}.`;
}

export function noteOnLaterCommits(count: number): string {
  return `The branch gained ${pluralise(count, "commit")} after its report, which may not describe all of the work.`;
}

export function noteOnFlattening(merge: string): string {
  return `The commits up to the merge ${merge} have been made one.`;
}

export function noteOnAdoption(count: number, ref: string): string {
  return `Adopted: ${pluralise(count, "commit")} remade under your name. The originals are at ${ref}.`;
}

export function noteOnFlake(step: string, failedLog: string, passedLog: string): string {
  return `${step} failed once and then passed, so it is flaky. The logs are ${failedLog} and ${passedLog}`;
}

export function noteOnBlockers(blockers: readonly string[]): string {
  return `It is built on the work on ${listSome(blockers)}, which lands first.`;
}

export function noteOnMissingBlockers(blockers: readonly string[]): string {
  return `It was written on top of the work on ${listSome(blockers)}, and has been built without that.`;
}

import { repositoryRoot } from "../../activities/git/checkout.ts";
import { asWhoeverCanPush } from "../../activities/machine/drop-root.ts";
import { type HandBackInput, handBack } from "../../activities/session/hand-back.ts";
import { isAllReported, readSessionState } from "../../activities/session/state.ts";
import { decode } from "../../activities/system/files.ts";
import { exitCodeOf, withDetail } from "../../domain/refusal.ts";
import { readInput } from "../input.ts";
import { describeReason, note, type Outcome } from "../output.ts";

type Section = "did" | "failed" | "needs";
type Options = Omit<HandBackInput, "sections" | "isUnattended"> &
  Partial<Record<Section | `${Section}File`, string>> & { readonly unlessReported?: true };

export async function run(options: Options): Promise<Outcome> {
  if (options.unlessReported && (await hasReported(options))) {
    return {
      json: { sent: false, channel: null, branch: null, report: null },
      text: "This session has reported already.",
    };
  }
  const text = async (section: Section): Promise<string> => {
    const file = options[`${section}File`];
    return file === undefined ? (options[section] ?? "") : decode(await readInput(file));
  };
  const sections = { did: await text("did"), failed: await text("failed"), needs: await text("needs") };
  const root = await repositoryRoot(process.cwd());
  const { report, channel, branch, notes, failure } = await asWhoeverCanPush(root, () =>
    handBack(root, { ...options, sections, isUnattended: options.unlessReported }),
  );
  for (const line of notes) note(line);
  const error = failure && withDetail(failure.reason, failure.detail);
  if (error) note(`abcd: ${describeReason(error)}`);
  return {
    json: { sent: channel !== null, channel, branch, report, ...(error ? { error } : {}) },
    text: channel === null ? report : error ? "" : `Handed back on ${branch}. The session's work is done.`,
    exit: error && exitCodeOf(error),
  };
}

/** A machine that is used again may still hold the state of an earlier attempt. */
async function hasReported({ attempt }: Options): Promise<boolean> {
  const root = await repositoryRoot(process.cwd());
  const session = await readSessionState(root);
  return session !== undefined && (attempt ?? session.attempt) === session.attempt && isAllReported(root, session);
}

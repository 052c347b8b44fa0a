import { type Checkout, openCheckout } from "../../activities/git/checkout.ts";
import { fetchOrigin } from "../../activities/git/fetch.ts";
import { workingTree } from "../../activities/git/tree.ts";
import { type Project, readProject, readPublishedProject } from "../../activities/project/project.ts";
import { isRefusal, refusal } from "../../domain/refusal.ts";
import { utcSeconds } from "../../domain/text.ts";
import { parseWhen, WHEN_FORMS } from "../../domain/when.ts";
import type { Outcome } from "../output.ts";
import { sweepUntil } from "./sweep.ts";
import { describeSweep, describeTime } from "./view.ts";

export async function run(options: { readonly until: string[] }): Promise<Outcome> {
  const [typed, now] = [options.until.join(" "), new Date()];
  const when = parseWhen(typed, now);
  if (!when) throw refusal("usage", { verb: "away", problem: `--until takes ${WHEN_FORMS}.` });
  const reading = `"${typed}" was read as ${when.readAs}: ${describeTime(when.at)}`;
  if (when.at <= now) throw refusal("usage", { verb: "away", problem: `${reading}, which has passed.` });
  const checkout = await openCheckout(process.cwd());
  const stalls = await sweepUntil(checkout, await projectOf(checkout), when.at);
  return {
    json: { until: utcSeconds(when.at), readAs: when.readAs, stalls },
    text: `${reading}.\n\n${describeSweep(stalls)}\n\nNext: when you are back, run \`abcd\`.`,
  };
}

/** With origin out of reach, which the sweep lists, the working tree's set-up says whose logins to ask after. */
async function projectOf(checkout: Checkout): Promise<Project> {
  try {
    return await readPublishedProject(checkout.root, await fetchOrigin(checkout));
  } catch (error) {
    if (!isRefusal(error, "origin-unreachable")) throw error;
    return readProject(workingTree(checkout.root));
  }
}

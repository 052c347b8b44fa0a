import { findStalls } from "../app/away.ts";
import { describeSchedule } from "../domain/drain/schedule.ts";
import { misuse } from "../domain/refusal.ts";
import { paragraphs, utcSeconds } from "../domain/text.ts";
import { parseWhen, WHEN_FORMS } from "../domain/when.ts";
import type { Outcome } from "./output.ts";
import { describeSweep, describeTime } from "./views/away.ts";

export async function run(options: { readonly until: string[] }): Promise<Outcome> {
  const [typed, now] = [options.until.join(" "), new Date()];
  const when = parseWhen(typed, now);
  if (!when) throw misuse("away", `--until takes ${WHEN_FORMS}.`);
  const reading = `"${typed}" was read as ${when.readAs}: ${describeTime(when.at)}`;
  if (when.at <= now) throw misuse("away", `${reading}, which has passed.`);
  const { stalls, schedule } = await findStalls(when.at);
  return {
    json: { until: utcSeconds(when.at), readAs: when.readAs, stalls, schedule },
    text: paragraphs([
      `${reading}.`,
      schedule && describeSchedule(schedule),
      describeSweep(stalls),
      "Next: when you are back, run `abcd`.",
    ]),
  };
}

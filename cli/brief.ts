import { previewBrief } from "../app/brief.ts";
import type { Outcome } from "./output.ts";

export async function run(typed: string, options: { connector?: string; note?: string }): Promise<Outcome> {
  const preview = await previewBrief(typed, options);
  return { json: preview, text: preview.brief };
}

import type { BotName } from "./settings.ts";

/** A bot's word that it did not review. */
export interface Notice {
  readonly why: string;
  /** False where a review may still follow. */
  readonly isFinal: boolean;
}

/** What one text by a bot says. A summary that is edited in place can hold an old review and a new notice. */
interface BotText {
  /** The commit that it says was reviewed, in full. */
  readonly commit: string | undefined;
  /** The part that holds the findings. */
  readonly review: string;
  readonly notice: Notice | undefined;
}

export type Markers = readonly [open: string, close: string];

/** All that abcd knows of one review bot. */
export interface Bot {
  readonly name: BotName;
  /** Matched exactly: anyone can register a look-alike, and no person's login can hold a bracket. */
  readonly login: string;
  /** The comment that asks for a review. */
  readonly trigger: string;
  /** The paths that show it is set up, each with the file that holds its settings. The first one found wins. */
  readonly signals: readonly { readonly path: string; readonly settings: string }[];
  /** Its check run, where one proves a review. */
  readonly check?: { readonly app: string; readonly name: string };
  /** Around what it writes into a pull request's description. */
  readonly descriptionBlock: Markers;
  /** Whether it reviews a draft unasked: as that is opened, or on a later push. May throw on settings that do not parse. */
  reviewsDrafts(settings: string, on: "open" | "push"): boolean;
  read(text: string): BotText;
}

export const RATE_LIMITED: Notice = { why: "it is rate-limited, or out of credit", isFinal: true };
export const SKIPPED: Notice = { why: "it skipped this pull request", isFinal: true };
export const FAILED: Notice = { why: "its review failed", isFinal: true };
export const IN_PROGRESS: Notice = { why: "its review had not finished", isFinal: false };

/** The first block between the markers, with them. */
export function blockIn(text: string, [open, close]: Markers): string | undefined {
  const start = text.indexOf(open);
  const end = text.indexOf(close, start);
  return start === -1 || end === -1 ? undefined : text.slice(start, end + close.length);
}

/** The hidden line makes one comment for each head, since abcd never posts the same comment twice. */
export function triggerFor({ trigger }: Bot, head: string): string {
  return `${trigger}\n\n<!-- for commit ${head} -->`;
}

import type { Progress } from "../../domain/hand-off/progress.ts";
import { detailsOf } from "../../domain/hand-off/words.ts";
import { ATTRIBUTES, firstProgress, type HandOffInput } from "../contract.ts";
import { exposeStatus, type Status } from "../status.ts";

export type HandOffStatus = Status<Progress>;

export function exposeHandOffStatus(input: HandOffInput): HandOffStatus {
  return exposeStatus(firstProgress(input, new Date()), {
    describe: detailsOf,
    derive(before, { state }) {
      const at = new Date().toISOString();
      const entered = state && state !== before.state ? [{ state, at }] : [];
      return { timeline: [...before.timeline, ...entered], updatedAt: at };
    },
    attributes: ({ state, deadline }) => [
      { key: ATTRIBUTES.state, value: state },
      { key: ATTRIBUTES.deadline, value: deadline ? new Date(deadline) : null },
    ],
  });
}

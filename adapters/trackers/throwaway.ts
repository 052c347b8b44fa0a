import { type ItemId, isThrowaway } from "../../domain/ids.ts";
import type { Tracker, WorkItem } from "./tracker.ts";

export const THROWAWAY_FILE = "abcd-live-check.txt";

const TITLE = "Check that a session can hand work back";
const TEXT = `${TITLE}

Run \`id -u > ${THROWAWAY_FILE}\` at the repository's root, in the same way as you run the gates, and commit that file. Change nothing else, and add no test. This work will be thrown away.`;

async function itemFor(id: ItemId): Promise<WorkItem> {
  const footprint = [`${THROWAWAY_FILE}-${id}`];
  return {
    id,
    title: TITLE,
    text: TEXT,
    record: undefined,
    source: { quoted: TEXT },
    footprint,
    openBlockers: [],
    byOutsider: false,
    notes: [],
  };
}

/** The one task of `doctor --live-host`, which is written down nowhere. */
export const throwawayTracker: Tracker = {
  name: "throwaway",
  owns: isThrowaway,
  readSendable: (_checkout, _origin, id) => itemFor(id),
  readOpen: (_checkout, _origin, id) => itemFor(id),
  preview: (_checkout, id) => itemFor(id),
  readState: async () => ({ isClosed: false, record: undefined }),
  readStandings: async () => [],
  readCriteria: async () => [],
  listCandidates: async () => ({
    facts: [],
    strays: [],
    titleOf: () => undefined,
    versionOf: () => undefined,
    readItems: async () => [],
  }),
};

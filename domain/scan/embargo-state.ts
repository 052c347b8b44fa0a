import * as z from "zod";

// Another program shares this file, so every object keeps the keys that abcd does not know.
const EmbargoEntry = z.looseObject({
  ghsa_id: z.string().min(1),
  title: z.string(),
  cve_id: z.string().nullish(),
  forge_state: z.string().nullish(),
});
const Advisory = EmbargoEntry.extend({ verdict: z.string().nullish(), published_at: z.string().nullish() });
type Advisory = z.infer<typeof Advisory>;

export const EmbargoState = z.looseObject({
  schema_version: z.literal([1, 2]),
  pending: z.array(EmbargoEntry).nullish(),
  advisories: z.array(Advisory).nullable(),
});
export type EmbargoState = z.infer<typeof EmbargoState>;

export const EMPTY_STATE: EmbargoState = { schema_version: 2, pending: [], advisories: [] };

/** A security advisory as the forge lists it. */
export interface ListedAdvisory {
  readonly id: string;
  readonly title: string;
  readonly state: string;
  readonly cve?: string | null;
  readonly severity?: string | null;
  readonly publishedAt?: string | null;
}

export function isPublished(advisory: Advisory): boolean {
  return Boolean(advisory.published_at);
}

/**
 * The state once the forge's list is taken in. Only publication lifts an embargo: an entry that the forge no longer
 * lists stays, since a login with too few rights gets the same answer.
 */
export function afterIntake(
  state: EmbargoState,
  listed: readonly ListedAdvisory[],
  repo: string,
  now: string,
): EmbargoState {
  let pending = state.pending ?? [];
  let advisories = state.advisories ?? [];
  for (const { id: ghsa_id, title, state: forge_state, cve, severity, publishedAt } of listed) {
    const isIt = (entry: { ghsa_id: string }): boolean => entry.ghsa_id.toLowerCase() === ghsa_id.toLowerCase();
    const known = advisories.find(isIt) ?? pending.find(isIt);
    const facts = { ghsa_id, title, cve_id: cve ?? known?.cve_id ?? null, forge_state };
    if (forge_state === "published") {
      // The format has no list of published ids, and whatever is pending is embargoed, so it becomes an advisory.
      const blank = { issue_id: null, severity: severity ?? null, verdict: null };
      const entry = { ...blank, ...known, ...facts, published_at: publishedAt ?? now };
      advisories = withEntry(advisories, isIt, entry);
      pending = pending.filter((other) => !isIt(other));
    } else if (advisories.some(isIt)) {
      advisories = withEntry(advisories, isIt, { ...known, ...facts });
    } else {
      pending = withEntry(pending, isIt, { ...known, ...facts });
    }
  }
  return { ...state, schema_version: 2, repo, intake_at: now, pending, advisories };
}

/** For the store of an earlier history. It could be another repository's, so only the entries that it has change. */
export function afterUpdate(state: EmbargoState, listed: readonly ListedAdvisory[], now: string): EmbargoState {
  const ids = [...(state.pending ?? []), ...(state.advisories ?? [])].map(({ ghsa_id }) => ghsa_id.toLowerCase());
  const known = listed.filter(({ id }) => ids.includes(id.toLowerCase()));
  const { schema_version, pending, advisories } = afterIntake(state, known, "", now);
  return { ...state, schema_version, pending, advisories };
}

function withEntry<Item>(entries: readonly Item[], isIt: (entry: Item) => boolean, entry: Item): Item[] {
  const index = entries.findIndex(isIt);
  return index < 0 ? [...entries, entry] : entries.with(index, entry);
}

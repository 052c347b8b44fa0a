import type { ForgeAddress } from "../../../domain/forge/records.ts";
import { type ForgeApi, forgeApi, ifUnavailable } from "../api.ts";
import { nextPageQuery } from "../response.ts";
import { adviceFor, callApi, loginKey } from "./gh.ts";

export const PAGE_SIZE = 100;

export function githubApi({ host, repo }: ForgeAddress): ForgeApi {
  return forgeApi({
    host,
    repo,
    title: "GitHub",
    repoPath: `repos/${repo}`,
    page: { parameter: "per_page", size: PAGE_SIZE },
    advice: adviceFor(host),
    loginKey: () => loginKey(host),
    call: (call) => callApi(host, call),
    nextPage: nextPageQuery,
  });
}

/** The first pages of a list that may be longer than is worth reading. */
export async function firstPages<Entry>(count: number, read: (query: string) => Promise<Entry[]>): Promise<Entry[]> {
  const entries: Entry[] = [];
  for (let page = 1; page <= count && entries.length === (page - 1) * PAGE_SIZE; page++)
    entries.push(...((await read(`per_page=${PAGE_SIZE}&page=${page}`).catch(ifUnavailable)) ?? []));
  return entries;
}

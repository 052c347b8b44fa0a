import { createHash } from "node:crypto";
import { join } from "node:path";
import * as z from "zod";
import { RESERVATION_PREFIX } from "../../domain/branches.ts";
import { parseOriginUrl } from "../../domain/origin.ts";
import { readStored, writeStored } from "../system/files.ts";
import type { Checkout } from "./checkout.ts";
import { tryGit } from "./git.ts";
import { readObjects } from "./objects.ts";

// Workflows and requests are filed under a key that is made from origin's URL. A repository can be renamed or moved, so a
// checkout remembers the key that went with each URL, and carries it over to a new URL of the same repository.

const KnownKeys = z.array(z.object({ url: z.string(), key: z.string() }));
type Place = Omit<Checkout, "originKey">;

function digestOf(originUrl: string): string {
  const { host, path } = parseOriginUrl(originUrl);
  return createHash("sha256").update(`${host}/${path}`).digest("hex").slice(0, 12);
}

function fileIn(gitFolder: string): string {
  return join(gitFolder, "abcd-origins.json");
}

export async function originKeyOf(place: Place): Promise<string> {
  const url = digestOf(place.originUrl);
  const known = (await readStored(fileIn(place.gitFolder), KnownKeys)) ?? [];
  const [same, last] = [known.find((each) => each.url === url), known.at(-1)];
  if (same || !last) return same?.key ?? url;

  const isSame = await sharesReservations(place.root);
  const originKey = isSame === false ? url : last.key;
  if (isSame !== undefined) await rememberOriginKey({ ...place, originKey });
  return originKey;
}

export async function rememberOriginKey({ gitFolder, originUrl, originKey }: Checkout): Promise<void> {
  const url = digestOf(originUrl);
  const known = (await readStored(fileIn(gitFolder), KnownKeys)) ?? [];
  if (known.at(-1)?.url !== url)
    await writeStored(fileIn(gitFolder), [...known.filter((each) => each.url !== url), { url, key: originKey }]);
}

/** A reservation's commit is made for one repository alone. Undefined while origin does not answer. */
async function sharesReservations(root: string): Promise<boolean | undefined> {
  const { exitCode, stdout } = await tryGit(root, ["ls-remote", "origin", `refs/heads/${RESERVATION_PREFIX}*`]);
  return exitCode === 0
    ? (await readObjects(root, stdout.match(/^[0-9a-f]+(?=\t)/gm) ?? [], 0)).some(Boolean)
    : undefined;
}

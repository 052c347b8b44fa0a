import { randomBytes } from "node:crypto";
import * as z from "zod";
import { type Draft, Request } from "../../domain/hand-off/request.ts";
import { type ItemId, RequestId } from "../../domain/ids.ts";
import { withoutCredentials } from "../../domain/origin.ts";
import type { Checkout } from "../git/checkout.ts";
import { namesIn, readStored, writePrivate, writeStored } from "../system/files.ts";
import { ensureHome, homePath } from "./home.ts";
import { requestPath } from "./request-files.ts";
import { copyKeyOf, currentRootOfCopy, rememberCheckout, rememberedRoots } from "./working-copies.ts";

export async function recordRequest<Kind extends Request>(checkout: Checkout, draft: Draft<Kind>): Promise<Kind> {
  const id = RequestId.parse(randomBytes(8).toString("hex"));
  const { root, originKey, originUrl } = checkout;
  const asker = { checkout: root, originKey, originUrl: withoutCredentials(originUrl), copyKey: await copyKeyOf(root) };
  const request = { ...draft, ...asker, version: 1, id, createdAt: new Date().toISOString() } as Kind;
  await ensureHome();
  await rememberCheckout(checkout);
  await writeStored(requestPath(id, "request.json"), request);
  return request;
}

export async function readRequest(id: RequestId): Promise<Request | undefined> {
  const request = await readStored(requestPath(id, "request.json"), Request);
  return request && { ...request, checkout: await currentRootOfCopy(request.copyKey, request.checkout) };
}

export type ItemRequest = Extract<Request, { item: ItemId }>;

/** Each request's kind, and its item if it has one. It only saves reading them all, and what it lacks is added on use. */
const Index = z.record(z.string(), z.tuple([z.string(), z.string().nullable()]));

/** This home's requests of these kinds for these items, in any repository, oldest first. One that is damaged is left out. */
export async function requestsFor<Wanted extends ItemRequest["kind"]>(
  items: readonly ItemId[] | "all",
  kinds: readonly Wanted[],
): Promise<Extract<Request, { kind: Wanted }>[]> {
  if (items.length === 0) return [];
  const wanted = new Set<string | null>(items === "all" ? [] : items);
  const requests: Request[] = [];
  for (const [id, [kind, item]] of await readIndex()) {
    if (!kinds.some((each) => each === kind) || (items !== "all" && !wanted.has(item))) continue;
    const request = await readRequest(id).catch(() => undefined);
    if (request) requests.push(request);
  }
  return requests.sort((one, other) => one.createdAt.localeCompare(other.createdAt)) as Extract<
    Request,
    { kind: Wanted }
  >[];
}

async function readIndex(): Promise<Map<RequestId, z.infer<typeof Index>[string]>> {
  const file = homePath("request-index.json");
  const [stored = {}, names] = await Promise.all([
    readStored(file, Index).catch(() => undefined),
    namesIn(homePath("requests")),
  ]);
  const index = new Map<RequestId, z.infer<typeof Index>[string]>();
  for (const id of names.flatMap((name) => RequestId.safeParse(name).data ?? [])) {
    const request = stored[id] ? undefined : await readRequest(id).catch(() => undefined);
    const entry = stored[id] ?? (request && [request.kind, "item" in request ? request.item : null]);
    if (entry) index.set(id, entry);
  }
  if ([...index.keys()].some((id) => !stored[id]))
    await writePrivate(file, JSON.stringify(Object.fromEntries(index))).catch(() => {});
  return index;
}

/** The roots of the checkouts that have used this home, as far as it has seen them move. */
export async function knownRoots(): Promise<string[]> {
  const asked = (await requestsFor("all", ["send", "collect", "ship"])).map(({ checkout }) => checkout);
  return [...new Set([...asked, ...(await rememberedRoots())])].sort();
}

import { randomBytes } from "node:crypto";
import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { StoredReason } from "../../domain/hand-off/progress.ts";
import { type Draft, Request } from "../../domain/hand-off/request.ts";
import { RequestId } from "../../domain/ids.ts";
import { withoutCredentials } from "../../domain/origin.ts";
import { type Reason, type Refusal, withDetail } from "../../domain/refusal.ts";
import type { Checkout } from "../git/checkout.ts";
import { copyKeyOf } from "../reservations/holder.ts";
import { namesIn, readStored, writeStored } from "../system/files.ts";
import { placeOfCopy, rememberCheckout } from "./copies.ts";
import { ensureHome, homePath } from "./home.ts";

/** A file in the folder that holds all that this machine knows of one request. */
export function requestPath(id: RequestId, ...parts: string[]): string {
  return homePath("requests", id, ...parts);
}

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
  return request && { ...request, checkout: await placeOfCopy(request.copyKey, request.checkout) };
}

/** Every request in the home, oldest first. One that is damaged is left out, and so blocks no other. */
export async function listRequests(): Promise<Request[]> {
  const requests: Request[] = [];
  for (const name of await namesIn(homePath("requests"))) {
    const id = RequestId.safeParse(name).data;
    const request = id && (await readRequest(id).catch(() => undefined));
    if (request) requests.push(request);
  }
  return requests.sort((one, other) => one.createdAt.localeCompare(other.createdAt));
}

/** What a request's steps say as they go. `wait` and `collect` follow it, and `show` prints it. */
export function journalPath(id: RequestId): string {
  return requestPath(id, "journal.txt");
}

export async function journal(id: RequestId, text: string): Promise<void> {
  await appendFile(journalPath(id), `${text}\n`, { mode: 0o600 });
}

const KeptRefusal = z.object({ reason: StoredReason, detail: z.string().optional() });

function refusalPath(id: RequestId, code: string): string {
  return requestPath(id, `refusal-${code.replace(/[^a-z-]/g, "")}.json`);
}

/** A refusal's detail may quote a log or a host, so it is kept here and never in Temporal. */
export async function keepRefusal(
  id: RequestId,
  { reason, detail }: Pick<Refusal, "reason" | "detail">,
): Promise<void> {
  await writeStored(refusalPath(id, reason.code), { reason, detail });
}

/** The request's refusal with this code, with its detail. */
export async function readKeptReason(id: RequestId, code: string): Promise<Reason | undefined> {
  const kept = await readStored(refusalPath(id, code), KeptRefusal);
  return kept && withDetail(kept.reason, kept.detail);
}

/** The logs that a request's launch, session and gates have left, in that order. */
export async function logsOf(id: RequestId): Promise<string[]> {
  const inFolder = async (folder: string): Promise<string[]> =>
    (await namesIn(folder))
      .filter((name) => name.endsWith(".log"))
      .sort((one, other) => one.localeCompare(other, "en", { numeric: true }))
      .map((name) => join(folder, name));
  return [...(await inFolder(requestPath(id))), ...(await inFolder(requestPath(id, "gates")))];
}

import { refusal } from "../../domain/refusal.ts";
import type { Holder } from "../../domain/reservation.ts";
import { type Checkout, localPath, rememberOriginKey, writableLocalPath } from "../git/checkout.ts";
import { namesIn, readText, writePrivate } from "../system/files.ts";
import { environment } from "../system/scope.ts";
import { homePath, persistentId } from "./home.ts";

export const COPY_KEY = ["reservation", "copy-key"];

function chosenHolder(): string | undefined {
  const holder = environment().ABCD_HOLDER_ID?.trim() || undefined;
  if (holder && !/^[\w.@[\]-]{1,100}$/.test(holder)) {
    throw refusal("bad-config", { file: "ABCD_HOLDER_ID", problem: "expected one word of letters, digits, _, - or ." });
  }
  return holder;
}

export async function copyKeyOf(root: string): Promise<string> {
  return persistentId(await writableLocalPath(root, ...COPY_KEY));
}

export async function readCopyKey(root: string): Promise<string | undefined> {
  return (await readText(localPath(root, ...COPY_KEY)))?.trim();
}

/** This person and checkout, as reservations name them. The ids are made on first use. */
export async function ensureHolder(root: string): Promise<Holder> {
  return { holder: chosenHolder() ?? (await persistentId(homePath("holder-id"), "h_")), copy: await copyKeyOf(root) };
}

/** The same without writing anything. An id that was never made matches no reservation. */
export async function readHolder(root: string): Promise<Holder | undefined> {
  const holder = chosenHolder() ?? (await readText(homePath("holder-id")))?.trim();
  return holder ? { holder, copy: (await readCopyKey(root)) ?? "none" } : undefined;
}

// A checkout is known by the key that it holds, and not by its path, so its hand-offs follow it when it is moved.

function rootFile(copyKey: string): string {
  return homePath("copies", encodeURIComponent(copyKey));
}

/** Notes where this checkout is now, and what it calls its origin. */
export async function rememberCheckout(checkout: Checkout): Promise<void> {
  const copyKey = await readCopyKey(checkout.root);
  if (!copyKey) return;
  await rememberOriginKey(checkout);
  if ((await readText(rootFile(copyKey))) !== checkout.root) await writePrivate(rootFile(copyKey), checkout.root);
}

/** Where the checkout that was at `root` is now, as far as abcd has seen. */
export async function currentRootOfCopy(copyKey: string, root: string): Promise<string> {
  const lastSeen = (await readText(rootFile(copyKey))) ?? root;
  return lastSeen === root || (await readCopyKey(root)) === copyKey ? root : lastSeen;
}

export async function rememberedRoots(): Promise<string[]> {
  const roots = await Promise.all(
    (await namesIn(homePath("copies"))).map((name) => readText(homePath("copies", name))),
  );
  return roots.flatMap((root) => root || []);
}

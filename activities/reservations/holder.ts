import { refusal } from "../../domain/refusal.ts";
import type { Holder } from "../../domain/reservation.ts";
import { localPath, writableLocalPath } from "../git/checkout.ts";
import { homePath, lastingId } from "../home/home.ts";
import { readText } from "../system/files.ts";
import { environment } from "../system/scope.ts";

export const COPY_KEY = ["reservation", "copy-key"];

function chosenHolder(): string | undefined {
  const holder = environment().ABCD_HOLDER_ID?.trim() || undefined;
  if (holder && !/^[\w.@[\]-]{1,100}$/.test(holder)) {
    throw refusal("bad-config", { file: "ABCD_HOLDER_ID", problem: "expected one word of letters, digits, _, - or ." });
  }
  return holder;
}

export async function copyKeyOf(root: string): Promise<string> {
  return lastingId(await writableLocalPath(root, ...COPY_KEY));
}

export async function readCopyKey(root: string): Promise<string | undefined> {
  return (await readText(localPath(root, ...COPY_KEY)))?.trim();
}

/** This person and working copy, as reservations name them. The ids are made on first use. */
export async function becomeHolder(root: string): Promise<Holder> {
  return {
    holder: chosenHolder() ?? (await lastingId(homePath("holder-id"), "h_")),
    copy: await copyKeyOf(root),
  };
}

/** The same without writing anything. An id that was never made matches no reservation. */
export async function readHolder(root: string): Promise<Holder | undefined> {
  const holder = chosenHolder() ?? (await readText(homePath("holder-id")))?.trim();
  return holder ? { holder, copy: (await readCopyKey(root)) ?? "none" } : undefined;
}

import type { RequestInit, Response } from "undici";
import { environment } from "./scope.ts";

/** Faults in finding the host, connecting, passing the proxy or checking a certificate. */
const BEFORE_SENDING =
  /^(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ERR_INVALID_URL|UND_ERR_(CONNECT_TIMEOUT|PRX_CONN|INVALID_ARG))$|CERT|^UNABLE_TO_VERIFY/;

interface WebFault {
  readonly words: string;
  /** No byte of the request has left. */
  readonly isUnsent: boolean;
}

function proxy(): string {
  const named = environment().https_proxy || environment().HTTPS_PROXY || "";
  // As git and gh read it.
  return named === "" || named.includes("://") ? named : `http://${named}`;
}

/** `fetch` through the person's HTTPS_PROXY, which Node's own ignores. Plain http is for loopback, and takes no proxy. */
export async function fetchWeb(url: string, options: RequestInit): Promise<Response> {
  // Loaded on use, since few verbs need it.
  const { EnvHttpProxyAgent, fetch } = await import("undici");
  const noProxy = environment().no_proxy || environment().NO_PROXY || "";
  return fetch(url, { ...options, dispatcher: new EnvHttpProxyAgent({ httpProxy: "", httpsProxy: proxy(), noProxy }) });
}

/** Why a request got no answer. It never quotes the proxy's address, which may hold a password. */
export function webFault(error: Error): WebFault {
  const through = proxy() ? " (HTTPS_PROXY is set)" : "";
  for (let cause: unknown = error; cause instanceof Error; cause = cause.cause) {
    const status = /^Proxy response \((\d+)\)/.exec(cause.message)?.[1];
    if (status) return { words: `the proxy in HTTPS_PROXY answered ${status}`, isUnsent: true };
    if ("code" in cause && typeof cause.code === "string")
      return { words: cause.code + through, isUnsent: BEFORE_SENDING.test(cause.code) };
  }
  return { words: error.name + through, isUnsent: false };
}

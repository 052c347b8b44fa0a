export interface OriginAddress {
  /** Empty for a repository on this machine. Never holds credentials. */
  readonly host: string;
  readonly path: string;
}

/** The ssh, scp-like and https spellings of one repository give the same address. */
export function parseOriginUrl(url: string): OriginAddress {
  const remote =
    /^[a-z][a-z0-9+.-]*:\/\/(?:[^/]*@)?([^/:]*)(?::\d*)?(\/.*)$/i.exec(url) ?? /^(?:[^/]*@)?([^/:]+):(.*)$/.exec(url);
  const host = remote?.[1]?.toLowerCase() ?? "";
  const path = (remote?.[2] ?? url).replace(/\/+$/, "").replace(/\/?\.git$/, "");
  return { host, path: host ? path.replace(/^\/+/, "") : path };
}

export function withoutCredentials(text: string): string {
  return text.replace(/\b((?:https?|socks\w*):\/\/)[^/\s]*@/gi, "$1");
}

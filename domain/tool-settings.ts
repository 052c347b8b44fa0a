import { parse as parseToml, stringify as toToml } from "smol-toml";
import { withoutCredentials } from "./origin.ts";

// A gate's home has copies of the settings that say where packages come from. Each keeps only what is known to be no login.

const lines =
  (kept: RegExp) =>
  (text: string): string =>
    text
      .split(/\r?\n/)
      .filter((line) => kept.test(line))
      .join("\n");

const tables =
  (...kept: string[]) =>
  (text: string): string => {
    const entries = Object.entries(parseToml(text)).filter(([key]) => kept.includes(key));
    const isLogin = (key: string): boolean => /token|secret|password|credential/.test(key);
    return toToml(
      JSON.parse(JSON.stringify(Object.fromEntries(entries), (key, value) => (isLogin(key) ? undefined : value))),
    );
  };

const PIP = lines(
  /^\s*(?:\[(?:global|install)\]|(?:(?:extra-)?index[-_]url|trusted[-_]host|cert|proxy|timeout)\s*[=:])/,
);
const CARGO = tables("source", "registries", "net", "http", "build", "target");

/** By path in the home. */
const COPIED: Readonly<Record<string, (text: string) => string>> = {
  ".npmrc": lines(
    /^\s*(?:(?:@[\w.-]+:)?registry|(?:https-|no)?proxy|cafile|strict-ssl|legacy-peer-deps|ignore-scripts)\s*=/,
  ),
  ".yarnrc": lines(/^"?(?:(?:@[\w.-]+:)?registry|cafile)"? /),
  ".yarnrc.yml": lines(/^(?:npmRegistryServer|httpsCaFilePath):/),
  ".config/pip/pip.conf": PIP,
  ".pip/pip.conf": PIP,
  ".config/uv/uv.toml": tables("index", "index-url", "extra-index-url", "native-tls", "python-preference"),
  ".config/go/env": lines(/^GO(?:PROXY|FLAGS|SUMDB|NOSUMDB|NOPROXY|PRIVATE|TOOLCHAIN)=/),
  ".cargo/config.toml": CARGO,
  ".cargo/config": CARGO,
  ".config/mise/config.toml": tables("tools"),
  ".m2/settings.xml": (text) =>
    `<settings>${/<mirrors>.*?<\/mirrors>/s.exec(text.replace(/<!--.*?-->/gs, ""))?.[0] ?? ""}</settings>`,
};

export const TOOL_SETTINGS_FILES = Object.keys(COPIED);

/** Undefined for a file that its own tool could not read either. */
export function withoutLogins(path: string, text: string): string | undefined {
  try {
    return `${withoutCredentials(COPIED[path]?.(text) ?? "")}\n`;
  } catch {
    return undefined;
  }
}

/** The settings that a test meets when it makes a repository of its own. Each is `key=value`. */
export function gitConfigFor(settings: readonly string[]): string {
  const kept =
    /^(user|init|pull|push|merge|core)\.(name|email|defaultbranch|rebase|ff|default|autosetupremote|conflictstyle|autocrlf)=(.*)$/;
  return settings
    .map((setting) => kept.exec(setting))
    .map((match) => (match ? `[${match[1]}]\n\t${match[2]} = "${match[3]?.replace(/["\\]/g, "\\$&")}"\n` : ""))
    .join("");
}

import { withoutCredentials } from "./origin.ts";

// A list of what may pass, since no list of what may not could name every token.
const HARMLESS = [
  /^(PATH|HOME|USER|LOGNAME|SHELL|LANG|LANGUAGE|LC_\w+|TZ|TMPDIR|MANPATH)$/,
  /^(SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(REQUESTS|CURL)_CA_BUNDLE|GIT_SSL_CAINFO|PIP_CERT|CARGO_HTTP_CAINFO)$/,
  /^((HTTPS?|ALL|NO)_PROXY|GOPROXY|(PIP|UV)_(EXTRA_)?INDEX_URL|UV_(DEFAULT_INDEX|NATIVE_TLS)|PIP_FIND_LINKS|(NPM_CONFIG|COREPACK_NPM)_REGISTRY)$/i,
  /^((JAVA|MAVEN|M2|GRADLE|CARGO|RUSTUP|VOLTA|PNPM|ANDROID|GEM)_HOME|(PYENV|RBENV|DOTNET)_ROOT|(NVM|DEVELOPER|ASDF|ASDF_DATA|MISE_DATA)_DIR)$/,
  /^((PYENV|RBENV|NODENV|GOENV|JENV|(ASDF|MISE)_[A-Z]+)_VERSION|RUSTUP_TOOLCHAIN|GO(FLAGS|SUMDB|NOSUMDB|NOPROXY|PRIVATE))$/,
  /^(GOROOT|GOPATH|GOTOOLCHAIN|VIRTUAL_ENV|CONDA_PREFIX|SDKROOT|CC|CXX|PKG_CONFIG_PATH|LD_LIBRARY_PATH)$/,
];

/** What a gate sees of the person's environment: where their tools are, and what they have admitted by name. */
export function gateEnvironment(
  personal: Readonly<Record<string, string | undefined>>,
  admitted: readonly string[],
): Record<string, string> {
  const kept = Object.entries(personal).flatMap(([name, value]): [string, string][] => {
    if (value === undefined) return [];
    if (admitted.includes(name)) return [[name, value]];
    return HARMLESS.some((pattern) => pattern.test(name)) ? [[name, withoutCredentials(value)]] : [];
  });
  // CI makes test runners run once and exit, where they would otherwise watch or prompt.
  return { CI: "true", GIT_TERMINAL_PROMPT: "0", ...Object.fromEntries(kept) };
}

import which from "which";

const NAMES = ["google-chrome", "chromium", "chromium-browser"];
const QUIET = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
const LOOPBACK_ONLY = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"];

export function findBrowser() {
  return NAMES.map((name) => which.sync(name, { nothrow: true })).find(Boolean) ?? undefined;
}

/** A headless browser with an empty profile. */
export async function launchBrowser(executablePath) {
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath, args: [...QUIET, ...LOOPBACK_ONLY] });
}

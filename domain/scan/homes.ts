import { type Match, matchesOf } from "./match.ts";
import { isRoute } from "./routes.ts";

// Not the tail of a longer path or a URL; but an escape, a colour code or a compiler's flag may touch it.
const PATH_START = String.raw`(?=\\?/|[A-Za-z]:)(?<=^|[^\p{L}\p{N}.~*})\]]|\\[nrt]|\[[\d;]{0,20}m|\s-[A-Za-z]|(?:^|\s)\*{1,3})`;
const SLASH = String.raw`\\?/`;
const NAME = String.raw`[\p{L}_](?:[\p{L}\p{N}\p{M}_.-]{0,62}[\p{L}\p{N}\p{M}])?`;
const UNIX_HOMES = `(?:/var|/usr|/export|/mnt/[a-z]|/[a-z]|/System/Volumes/Data)?${SLASH}(?:home|Users)${SLASH}`;
const WINDOWS_HOMES = String.raw`[A-Za-z]:[\\/]{1,4}[Uu]sers[\\/]{1,4}`;
const HOME = new RegExp(
  String.raw`${PATH_START}(?:${UNIX_HOMES}(${NAME})|${WINDOWS_HOMES}(${NAME}(?: ${NAME}(?=\\))?))`,
  "gu",
);

const NOBODY =
  /^(?:user(?:[-_]?name)?\d?|(?:my|your|some)[-_]?(?:user)?(?:name)?|you|me|name|example|foo|someone|x+|shared|public|default|linuxbrew)$|\.(?:html?|php|[cm]?[jt]sx?|vue|css|md)$/i;
/** Accounts that images and hosted machines share. Such a home turns up in any Dockerfile, and names nobody. */
const STOCK_HOME = /^\/(?:root|app|tmp|home\/(?:user|node|runner|ubuntu|vscode|codespace|app|agent)|github\/home)$/;

/** Every home folder in the text, up to the end of its owner's name. */
export function homePaths(text: string, ownHome: string): Match[] {
  const home = ownHome.replace(/\/+$/, "");
  const anyones = matchesOf(text, "home-path", HOME, ({ 0: path, 1: unix, 2: windows, index }) => {
    const name = unix ?? windows ?? "";
    return !NOBODY.test(name) && (home.endsWith(`/${name}`) || !isRoute(text, index, index + path.length));
  });
  return [...ownHomePaths(text, home), ...anyones];
}

function ownHomePaths(text: string, home: string): Match[] {
  if (!home.startsWith("/")) return [];
  const literal = home.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll("/", SLASH);
  // A stock home with nothing after it, such as /root, tells nothing of this machine.
  const [kind, end] = STOCK_HOME.test(home)
    ? (["home-path", `(?=${SLASH})`] as const)
    : (["own-home", String.raw`(?![\p{L}\p{N}_-]|\.[\p{L}\p{N}])`] as const);
  const pattern = new RegExp(`${PATH_START}${literal}${end}`, "gu");
  return matchesOf(text, kind, pattern).map((match) => ({ ...match, rule: "home-path" }));
}

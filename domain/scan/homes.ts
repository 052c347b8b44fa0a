import { type Match, matchesOf } from "./match.ts";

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

/** How far to each side of a path its context is read. */
const CONTEXT_CHARACTERS = 200;

const TOP_FOLDER = /^\\?\/(home|Users)\\?\/([^/]+)$/;
const PAGE_NAME =
  /^(?:about|accounts?|activity|analytics|billing|blog|calendar|cart|checkout|contact|create|dashboards?|delete|details?|discover|edit|error|events|explore|faq|favou?rites|feed|help|history|inbox|index|landing|list|log-?in|log-?out|main|messages|new|news|notifications|onboarding|orders|overview|page|posts|preferences|pricing|privacy|products|profile|projects|register|reports|search|settings|sign-?(?:in|out|up)|stats|tasks|timeline|users|welcome)$/i;

// What comes before the path. HEAD is not among the methods, since git has it before paths.
const HTTP_METHOD = /\b(?:GET|POST|PUT|PATCH|DELETE) $/;
const NAMED_A_ROUTE = /(?:\b(?:route|page|endpoint|href|(?:navigat|redirect)\w*(?: to)?)[\s:=("'`]{1,4}|\/#)$/i;

// What comes after the owner's name.
const REST = /^(?:\\?\/[^\s"'`]*)?/;
const A_HIDDEN_FILE = /\/\.\w/;
const AN_EXTENSION = /\.[a-z]/i;
const A_PARAMETER = /\/:\w|\?\w+=/;
const CALLED_A_ROUTE = /^["'`]? (?:route|page|endpoint)\b/i;

/**
 * Whether the `/home/<name>` or `/Users/<name>` at this place in a text is a web route. A home folder is spelled alike,
 * so it takes a sign: in the name, the rest of the path or the words around it. With none, it is a home.
 */
function isRoute(text: string, start: number, end: number): boolean {
  const [, top, name = ""] = TOP_FOLDER.exec(text.slice(start, end)) ?? [];
  const before = text.slice(Math.max(0, start - CONTEXT_CHARACTERS), start);
  const after = text.slice(end, end + CONTEXT_CHARACTERS);
  const rest = REST.exec(after)?.[0] ?? "";
  if (!top || before.endsWith("file://") || A_HIDDEN_FILE.test(rest)) return false;
  if (PAGE_NAME.test(name) || (top === "home" && HTTP_METHOD.test(before))) return true;
  if (AN_EXTENSION.test(rest)) return false;
  return A_PARAMETER.test(rest) || NAMED_A_ROUTE.test(before) || CALLED_A_ROUTE.test(after.slice(rest.length));
}

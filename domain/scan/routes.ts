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
export function isRoute(text: string, start: number, end: number): boolean {
  const [, top, name = ""] = TOP_FOLDER.exec(text.slice(start, end)) ?? [];
  const before = text.slice(Math.max(0, start - CONTEXT_CHARACTERS), start);
  const after = text.slice(end, end + CONTEXT_CHARACTERS);
  const rest = REST.exec(after)?.[0] ?? "";
  if (!top || before.endsWith("file://") || A_HIDDEN_FILE.test(rest)) return false;
  if (PAGE_NAME.test(name) || (top === "home" && HTTP_METHOD.test(before))) return true;
  if (AN_EXTENSION.test(rest)) return false;
  return A_PARAMETER.test(rest) || NAMED_A_ROUTE.test(before) || CALLED_A_ROUTE.test(after.slice(rest.length));
}

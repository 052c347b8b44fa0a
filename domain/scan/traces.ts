import { type Match, matchesOf } from "./match.ts";
import { isPlaceholderToken } from "./placeholders.ts";

// A pasted link often loses its scheme.
const LINK = /(?:https?:\/\/|(?<![\w./-])[a-z0-9][a-z0-9.-]{0,250}\.[a-z]{2,24}\/)[^\s<>"'`()[\]]+/gi;
const SESSION_ID = /sessions?(?:[_-]?id)?[_/=-](?=([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[a-z0-9]{12,256}))/gi;
const FOOTER =
  /^(?:[ \t*_>\p{Extended_Pictographic}]|\u200d|\ufe0f|\ufeff|:\w{1,20}:|<\w{1,6}>){0,20}Generated (?:with|by) \[.*/gmu;

export function sessionLinks(text: string): Match[] {
  return matchesOf(text, "session-link", LINK, ([link]) =>
    [...link.matchAll(SESSION_ID)].some(([, id = ""]) => isSessionId(id)),
  );
}

function isSessionId(id: string): boolean {
  const isHexOrUuid = /^[0-9a-f-]+$/i.test(id);
  if (isHexOrUuid) return !/^[0-]+$/.test(id);
  return /\d/.test(id) && /[A-Z]/.test(id) && !isPlaceholderToken(id);
}

export function toolFooters(text: string): Match[] {
  return matchesOf(text, "tool-footer", FOOTER);
}

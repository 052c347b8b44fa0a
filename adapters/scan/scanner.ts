import { homedir } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import { type Embargo, embargoMatches } from "../../domain/scan/embargo.ts";
import { type Hit, hitsOf } from "../../domain/scan/finding.ts";
import { homePaths } from "../../domain/scan/homes.ts";
import type { Match, Surface } from "../../domain/scan/match.ts";
import { personalData } from "../../domain/scan/personal.ts";
import {
  providerSecrets,
  secretLikeValues,
  secretValues,
  sessionLinks,
  toolFooters,
  urlPasswords,
  variableValues,
  withoutEscapes,
} from "../../domain/scan/secrets.ts";
import { environment } from "../system/scope.ts";
import { secretlintMatches } from "./secretlint.ts";

/** A long text takes seconds, in which the worker must still send its heartbeats and answer verbs. */
const LONG_TEXT_CHARACTERS = 100_000;

export function homesIn(text: string): Match[] {
  return homePaths(text, environment().HOME || homedir());
}

/** All that `findHits` goes by, besides the text. */
export function scanInputs(embargo: Embargo | undefined): unknown {
  return [embargo, environment().HOME || homedir(), secretValues(environment()).sort()];
}

/** Runs every rule. All scanning, of a brief or of a commit, comes through here. */
export async function findHits(text: string, surface: Surface, embargo: Embargo | undefined): Promise<Hit[]> {
  const plain = withoutEscapes(text);
  const rules: (() => Match[] | Promise<Match[]>)[] = [
    () => secretlintMatches(plain),
    () => providerSecrets(plain),
    () => secretLikeValues(plain),
    () => (surface === "text" ? variableValues(text, environment()) : []),
    () => personalData(plain),
    () => urlPasswords(text),
    () => sessionLinks(text),
    () => toolFooters(text),
    () => homesIn(text),
    // `\n` is a line break in a string, but `\t` is also how a Windows path spells a folder that starts with t.
    () => (embargo ? [...new Set([text, plain])].flatMap((reading) => embargoMatches(reading, embargo)) : []),
  ];
  const matches: Match[][] = [];
  for (const rule of rules) {
    if (text.length > LONG_TEXT_CHARACTERS) await nextTurn();
    matches.push(await rule());
  }
  return hitsOf(text, matches.flat(), surface);
}

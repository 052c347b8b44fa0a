import { homedir } from "node:os";
import { type Embargo, embargoMatches } from "../../domain/scan/embargo.ts";
import { type Hit, hitsOf } from "../../domain/scan/hits.ts";
import { homePaths } from "../../domain/scan/homes.ts";
import type { Surface } from "../../domain/scan/kinds.ts";
import type { Match } from "../../domain/scan/match.ts";
import { personalData } from "../../domain/scan/personal.ts";
import { providerSecrets, secretLikeValues, urlPasswords, withoutEscapes } from "../../domain/scan/secrets.ts";
import { sessionLinks, toolFooters } from "../../domain/scan/traces.ts";
import { environment } from "../system/scope.ts";
import { secretlintMatches } from "./secretlint.ts";

export function homesIn(text: string): Match[] {
  return homePaths(text, environment().HOME || homedir());
}

/** Runs every rule. All scanning, of a brief or of a commit, comes through here. */
export async function findHits(text: string, surface: Surface, embargo: Embargo | undefined): Promise<Hit[]> {
  const plain = withoutEscapes(text);
  const matches = [
    await secretlintMatches(plain),
    providerSecrets(plain),
    secretLikeValues(plain),
    personalData(plain),
    urlPasswords(text),
    sessionLinks(text),
    toolFooters(text),
    homesIn(text),
    // `\n` is a line break in a string, but `\t` is also how a Windows path spells a folder that starts with t.
    embargo ? [...new Set([text, plain])].flatMap((reading) => embargoMatches(reading, embargo)) : [],
  ];
  return hitsOf(text, matches.flat(), surface);
}

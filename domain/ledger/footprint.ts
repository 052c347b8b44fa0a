/** `src/a.ts:52`, `src/a.ts:52-60` and `src/a.ts#L52` as the path and what follows it. */
export function splitLocation(location: string): { path: string; position: string } {
  const position = /(?::\d+(?:[-:,]\d+)*|#L\d+(?:-L\d+)?)$/.exec(location)?.[0] ?? "";
  return { path: location.slice(0, location.length - position.length), position };
}

/** The locations that could be paths inside the repository, as git spells them. */
export function candidatePaths(locations: readonly string[]): string[] {
  const paths = locations.map((location) =>
    splitLocation(location.replaceAll("`", "").trim())
      .path.replaceAll("\\", "/")
      .replace(/^\.\/|\/$/g, ""),
  );
  const isInside = (path: string): boolean => path.split("/").every((segment) => !/^\.{0,2}$/.test(segment));
  return [...new Set(paths.filter((path) => isInside(path) && !/\p{Cc}|^:/u.test(path)))];
}

/** The paths in `a (a note, with a comma), b`, or in a list nested under the label. */
export function packagePaths(list: string): string[] {
  // Parentheses beside a slash are a folder's name, as in app/(shop)/cart.
  const withoutNotes = list.replace(/(?<!\/)\((?:[^()]|\([^()]*\))*\)(?!\/)/g, "");
  return candidatePaths(withoutNotes.replace(/(?<=[^\s.])\.\s*$/, "").split(/,|\n\s*[-*+]\s/));
}

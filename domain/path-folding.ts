/** A path as a file system that ignores case and normalisation sees it. */
export function foldPath(path: string): string {
  // Down, up and down again reaches the full case folding: ẞ, ß and SS meet, and so do ſ and s.
  const folded = path.normalize("NFD").toLowerCase().toUpperCase().toLowerCase().replaceAll("ς", "σ");
  return folded.normalize("NFD").replace(/\p{Default_Ignorable_Code_Point}/gu, "");
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(`${folder}/`);
}

function foldersOf(path: string): string[] {
  return [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index));
}

/** An added path that would share its place on disk with another file, or with a folder, of the tree. */
export function findCollision(added: readonly string[], tree: readonly string[]): [string, string] | undefined {
  const files = new Map<string, string[]>();
  const folders = new Map<string, string>();
  for (const path of tree) {
    const folded = foldPath(path);
    files.set(folded, [...(files.get(folded) ?? []), path]);
    for (const folder of foldersOf(folded)) folders.set(folder, path);
  }
  for (const path of added) {
    const folded = foldPath(path);
    const other =
      files.get(folded)?.find((file) => file !== path) ??
      folders.get(folded) ??
      foldersOf(folded).flatMap((folder) => files.get(folder) ?? [])[0];
    if (other) return [path, other];
  }
  return undefined;
}

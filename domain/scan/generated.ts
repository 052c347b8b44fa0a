import { BUNDLE_PATH } from "../paths.ts";

const LOCK_FILE =
  /(?:^|\/)(?:[^/]+[.-]lock\.(?:json|ya?ml|hcl)|[^/]+\.lock(?:b|file)?|npm-shrinkwrap\.json|go(?:\.work)?\.sum|Package\.resolved)$/;

/** A file that a tool writes, full of digests and authors' addresses that nobody here can mend. */
export function isGenerated(path: string): boolean {
  return path === BUNDLE_PATH || LOCK_FILE.test(path);
}

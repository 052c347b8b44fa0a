import which from "which";
import { forgeKinds } from "../../adapters/forges/registry.ts";
import { git, nulSeparated } from "../../adapters/git/git.ts";
import { resolveCommit } from "../../adapters/git/history.ts";
import { commitTree, type TreeFile, workingTree } from "../../adapters/git/tree.ts";
import { environment } from "../../adapters/system/scope.ts";
import { type Detected, detect } from "../../domain/detect/detect.ts";

/** Only these are read. Any other name just counts as present. */
const HOLDS_CLUES =
  /\.(?:json|toml|cfg|ini|ya?ml)$|(?:make|just)file$|requirements.*\.txt$|^(?:yarn|uv|poetry)\.lock$|^CMakeLists\.txt$/i;
const OTHER_CI = /^\.travis\.yml$/;
const LARGEST_BYTES = 16 * 1024 ** 2;

/** Gates run in a clone, so only what is committed counts. Before the first commit, that is what would be. */
export async function detectChecks(root: string): Promise<Detected> {
  const head = await resolveCommit(root, "HEAD");
  const tree = head ? commitTree(root, head) : workingTree(root);
  const listed = head ? await tree.list() : await uncommittedFiles(root);
  const kinds = await forgeKinds();
  const isCi = (path: string): boolean => OTHER_CI.test(path) || kinds.some(({ ciFiles }) => ciFiles.test(path));
  const wanted = listed.filter(({ path }) => isCi(path) || (!path.includes("/") && HOLDS_CLUES.test(path)));
  const texts = await tree.read(wanted, LARGEST_BYTES);
  const read = wanted.flatMap(({ path }, index) => (texts[index] === undefined ? [] : [[path, texts[index]] as const]));
  const others = listed
    .filter((file) => !wanted.includes(file))
    .map(({ path }) => [path.split("/")[0] ?? "", ""] as const);
  return detect(
    new Map([...others, ...read.filter(([path]) => !path.includes("/"))]),
    new Map(read.filter(([path]) => isCi(path))),
    (program) => which.sync(program, { path: environment().PATH, nothrow: true }) !== null,
  );
}

async function uncommittedFiles(root: string): Promise<TreeFile[]> {
  const paths = nulSeparated(await git(root, ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]));
  return workingTree(root).list(...paths.filter((path) => !path.endsWith("/")));
}

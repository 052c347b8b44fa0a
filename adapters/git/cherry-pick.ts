import { join } from "node:path";
import type { Commit, Identity } from "../../domain/commit.ts";
import { CommitId, type ItemId } from "../../domain/ids.ts";
import { refusal } from "../../domain/refusal.ts";
import { writePrivate } from "../system/files.ts";
import { git, gitFailure, nulSeparated, tryGit } from "./git.ts";
import { actingAs } from "./own-commits.ts";

/** Puts the commits on top of the clone's HEAD, with their authors and messages as they are. A conflict is left in place. */
export async function cherryPick(
  clone: string,
  work: readonly Commit[],
  committer: Identity,
  names: { item: ItemId; base: string },
): Promise<CommitId> {
  if (work.length > 0) {
    // A file that was committed with the wrong line ends looks changed in every fresh clone, which would stop the pick.
    if ((await git(clone, ["diff", "--name-only"])) !== "") {
      await writePrivate(join(clone, ".git/info/attributes"), "* -text -ident -filter\n");
      await git(clone, ["checkout-index", "--all", "--force", "--index"]);
    }
    const keeping = ["--keep-redundant-commits", "--allow-empty-message", "--cleanup=verbatim"];
    const args = ["cherry-pick", "--ff", "--no-gpg-sign", ...keeping];
    const options = {
      env: actingAs(committer),
      config: ["rerere.enabled=false", "gc.auto=0", "maintenance.auto=false"],
    };
    const result = await tryGit(clone, [...args, ...work.map(({ id }) => id)], options);
    if (result.exitCode !== 0) {
      const conflicted = nulSeparated(await git(clone, ["diff", "--name-only", "-z", "--diff-filter=U"]));
      if (conflicted.length === 0) throw gitFailure(args, result.stderr);
      const commit = await git(clone, ["rev-parse", "--short=12", "CHERRY_PICK_HEAD"]);
      throw refusal(
        "conflict",
        { ...names, commit },
        [...conflicted.map((path) => `conflict in ${path}`), `The clone is kept: ${clone}`].join("\n"),
      );
    }
  }
  return CommitId.parse(await git(clone, ["rev-parse", "HEAD"]));
}

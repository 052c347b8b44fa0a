import { WIP_PREFIX } from "../../domain/branches.ts";
import { shellWord } from "../../domain/text.ts";

/** In the git folder. It holds the shims and the hook's code, where no checkout or commit can change them. */
export const SHIMS_FOLDER = "abcd-hooks";
export const HOOK_CODE = "abcd.mjs";
/** git's arguments for the core.hooksPath that would hold without abcd's. */
export const OWN_HOOKS_PATH = ["config", "--type=path", "--get", "core.hooksPath", `!/${SHIMS_FOLDER}$`];

/** Each always has a shim, since the repository's own may be installed later. */
export const WORKING_HOOKS = [
  ...["applypatch-msg", "pre-applypatch", "post-applypatch", "pre-commit", "pre-merge-commit", "prepare-commit-msg"],
  ...["commit-msg", "post-commit", "pre-rebase", "post-checkout", "post-merge", "post-rewrite", "pre-auto-gc"],
  ...["reference-transaction", "post-index-change", "sendemail-validate"],
  ...["p4-changelist", "p4-prepare-changelist", "p4-post-changelist", "p4-pre-submit"],
];

/** For pushes into the checkout. Two of them take over git's own work just by existing, so none gets an idle shim. */
export const RECEIVING_HOOKS = [
  "pre-receive",
  "update",
  "proc-receive",
  "post-receive",
  "post-update",
  "push-to-checkout",
];

const OPENING = `#!/bin/sh
# Written by abcd. The repository's own hook is looked up on each run, since a tool may move it at any time.
own=$(git ${OWN_HOOKS_PATH.map(shellWord).join(" ")}) || own=$(git rev-parse --git-common-dir)/hooks
own=$own/\${0##*/}
`;

/** Files beside the shims, each of which turns something on in a session. */
export const SWITCHES = { dropCoAuthors: "drop-co-authors", pushCommits: "push-commits" };

const PASSING_SHIM = `${OPENING}[ -x "$own" ] || exit 0
exec "$own" "$@"
`;

/** A host's hook may credit a co-author in every message, which no amending would get rid of. */
const MESSAGE_SHIM = `${OPENING}[ -x "$own" ] || exit 0
[ -e "\${0%/*}/${SWITCHES.dropCoAuthors}" ] || exec "$own" "$@"
before=$(grep -i '^Co-authored-by:' "$1")
"$own" "$@" || exit
BEFORE=$before awk 'tolower($0) !~ /^co-authored-by:/ || index(ENVIRON["BEFORE"], $0)' "$1" >"$1.abcd" || exit
cmp -s "$1" "$1.abcd" || echo "abcd: left out the Co-authored-by line that a hook added." >&2
mv "$1.abcd" "$1"
`;

const POST_COMMIT_SHIM = `${OPENING}[ ! -x "$own" ] || "$own" "$@"
[ ! -e "\${0%/*}/${SWITCHES.pushCommits}" ] || node "\${0%/*}/${HOOK_CODE}" hook post-commit
`;

export function shimFor(hook: string): string {
  if (hook === "post-commit") return POST_COMMIT_SHIM;
  return hook.endsWith("commit-msg") ? MESSAGE_SHIM : PASSING_SHIM;
}

/** `node` is named in full because a desktop git client often has none on its PATH. */
export function prePushShim(node: string): string {
  const wipPrefix = WIP_PREFIX.source.slice(1, -1).replaceAll("\\/", "/");
  return `${OPENING}node=${shellWord(node)}
[ -x "$node" ] || node=$(command -v node) || {
  echo "pre-push: node is not on PATH, so the push cannot be checked." >&2
  exit 1
}
updates=$(cat)
updates() { [ -z "$updates" ] || printf '%s\\n' "$updates"; }
updates | "$node" "\${0%/*}/${HOOK_CODE}" hook pre-push -- "$1" "$2" || exit

# Work in progress is unchecked by design, and the repository's checks must not trap it on this machine.
if [ -x "$own" ] && { [ -z "$updates" ] || updates | grep -Eqv ' refs/heads/${wipPrefix}[^ ]+ [0-9a-f]+$'; }; then
  updates | "$own" "$@"
# Git LFS uploads from the repository's hook. Without that, only the pointers to its files would leave.
elif [ -d "$(git rev-parse --git-common-dir)/lfs/objects" ] && git lfs version >/dev/null 2>&1; then
  updates | git lfs pre-push "$@"
fi
`;
}

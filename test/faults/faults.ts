import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { execaSync } from "execa";
import { issuePath, issueText } from "../support/hand-off.ts";

/** Once abcd has read the report it holds the work itself. Before that, a deleted branch is beyond any tool. */
const hasReadReport = ({ activity, phase }) =>
  ["collect", "preflight"].includes(activity) || (["readReport", "adopt"].includes(activity) && phase === "after");
const mayLoseBranch = (point) =>
  hasReadReport(point) && !point.story.endsWith("drain") && !point.earlier.includes("delete-checkout");

/** A program that is writing there can make it fail halfway, as it would for a person. */
function remove(folder) {
  execaSync("rm", ["-rf", folder], { reject: false });
}

/** Any program can fail, in its own words, when its files go or its disk fills. Only the forge is out of their reach. */
const ANY_LOCAL_FAILURE = /^(?!forge-|issue-|pull-|killed$)/;
const TEMPORAL_FAILURE = /^(temporal-unreachable|start-failed|step-gave-up)$/;
const ORIGIN_FAILURE =
  /^(origin-unreachable|push-refused|ship-push-failed|land-push-failed|sync-unreachable|sync-push-failed|watch-failing)$/;
const TAMPERED_BRANCH = /^nothing-to-collect$/;

function forgeAnswering(causes, answer) {
  return {
    // Whatever the forge answers, the watcher cannot read the tracking issue.
    causes: new RegExp(`${causes.source}|^watch-failing$`),
    fits: ({ onGithub }) => onGithub,
    inject(world, variant) {
      world.forgeAnswer = answer(variant);
      return () => {
        world.forgeAnswer = undefined;
      };
    },
  };
}

function onWorkBranches(change) {
  return (world) => {
    for (const { branch } of world.handedBack) change(world.elsewhere, branch);
  };
}

/**
 * Each fault's `inject` gives the function that ends it, if it is one that passes. `causes` matches the codes of the
 * failures that it can cause when it strikes, and `leaves` those that it can cause at any later time. A fault with
 * neither excuses no failure.
 */
export const FAULTS = {
  "kill-worker": { causes: TEMPORAL_FAILURE, inject: (world) => world.kill("worker") },
  "kill-server": { causes: TEMPORAL_FAILURE, inject: (world) => world.kill("server") },
  "kill-cli": { causes: /^killed$/, inject: (world) => void world.runningVerb?.kill("SIGKILL") },

  /** As after a reboot: both are gone, and every pid file names someone else's process. */
  "stale-pid-files": {
    causes: TEMPORAL_FAILURE,
    inject(world) {
      const pids = [world.pidOf("worker"), world.pidOf("server")];
      for (const name of ["worker", "server"]) world.kill(name);
      for (const name of ["worker.json", "server.json"]) {
        const file = join(world.machine.home, name);
        const text = readFileSync(file, "utf8");
        world.ifRoom(() =>
          writeFileSync(
            `${file}.new`,
            text.replace(/(?<="pid": )\d+/, (pid) => (pids.includes(Number(pid)) ? world.bystander.pid : pid)),
          ),
        ) && execaSync("mv", [`${file}.new`, file]);
      }
    },
  },
  "stale-locks": {
    inject({ machine, checkout, ifRoom }) {
      const locks = [
        join(checkout.root, ".git/abcd-fetch.lock"),
        join(machine.home, "preflight.lock"),
        join(machine.home, "server/life-cycle.lock"),
      ];
      for (const lock of locks) if (existsSync(dirname(lock))) ifRoom(() => mkdirSync(lock, { recursive: true }));
    },
  },

  "origin-unreachable": { causes: ORIGIN_FAILURE, inject: (world) => world.divertOrigin("refuse") },
  /** The calls that it has swallowed get no answer even after it has passed. */
  "origin-hangs": { isSlow: true, causes: ORIGIN_FAILURE, inject: (world) => world.divertOrigin("hang") },
  "forge-500": forgeAnswering(/^forge-(unreachable|unread)$/, () => ({
    status: 500,
    body: { message: "Server Error" },
  })),
  "forge-429": forgeAnswering(/^forge-(rate-limited|unread)$/, () => ({
    status: 429,
    headers: { "retry-after": "1" },
    body: { message: "Too many requests" },
  })),
  "forge-403": forgeAnswering(/^forge-(refused|rate-limited|unread)$/, (variant) =>
    variant % 2
      ? { status: 403, body: { message: "Resource not accessible by integration" } }
      : { status: 403, headers: { "retry-after": "1" }, body: { message: "You have exceeded a secondary rate limit" } },
  ),

  "full-disk": {
    needsMount: true,
    causes: ANY_LOCAL_FAILURE,
    inject({ machine }) {
      const filler = join(machine.folder, "filler");
      execaSync("dd", ["if=/dev/zero", `of=${filler}`, "bs=1M", "oflag=append", "conv=notrunc"], { reject: false });
      return () => rmSync(filler, { force: true });
    },
  },
  "delete-clones": {
    causes: ANY_LOCAL_FAILURE,
    inject: ({ machine }) => remove(join(machine.home, "worktrees")),
  },
  "delete-checkout": {
    causes: ANY_LOCAL_FAILURE,
    leaves: /^(no-landing-branch|no-receipt)$/,
    fits: ({ earlier }) =>
      !earlier.some((kind) => ["delete-branch", "rewrite-branch", "delete-checkout"].includes(kind)),
    inject(world) {
      remove(world.checkout.root);
      return () => world.cloneAgain();
    },
  },

  "delete-branch": {
    fits: mayLoseBranch,
    leaves: TAMPERED_BRANCH,
    inject: onWorkBranches((git, branch) => git.originGit("update-ref", "-d", `refs/heads/${branch}`)),
  },
  "rewrite-branch": {
    fits: mayLoseBranch,
    leaves: TAMPERED_BRANCH,
    inject: onWorkBranches((git, branch) => git.originGit("update-ref", `refs/heads/${branch}`, "trunk")),
  },
  "push-to-branch": {
    fits: mayLoseBranch,
    leaves: TAMPERED_BRANCH,
    inject: (world) => onWorkBranches((_, branch) => world.push(branch, { "intruder.txt": `${Date.now()}` }))(world),
  },

  "close-item": {
    leaves: /^(issue-closed|item-finished)$/,
    fits: ({ activity, earlier }) => activity !== "check" && !earlier.includes("close-item"),
    async inject(world) {
      const [item] = world.items;
      if (item.startsWith("gh-"))
        return void (await world.github.owner.api("PATCH", `issues/${item.slice(3)}`, { state: "closed" }));
      world.push("trunk", { [issuePath(item, "wontfix")]: issueText(item, { wontfix_reason: "Not needed" }) }, [
        issuePath(item),
      ]);
    },
  },
  "move-default-branch": {
    inject: (world, variant) => void world.push("trunk", { [`news-${variant}.md`]: "News.\n" }),
  },
};

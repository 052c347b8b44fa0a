import { stat } from "node:fs/promises";
import { join } from "node:path";
import { resolveCommit } from "../git/history.ts";
import { lastGuardCodes } from "../guard/log.ts";
import { clonesFolder, sessionsFolder } from "../home/clones.ts";
import { agentProgram } from "../hosts/agent-registry.ts";
import { ifMissing, namesIn } from "../system/files.ts";
import { type Finding, ok } from "./check.ts";

const SESSIONS_SHOWN = 3;

/** What the guard last said here and in this computer's sessions. A hosted session's log stays on its own machine. */
export async function checkGuard(root: string): Promise<Finding> {
  const unhooked = await agentProgram.whyUnhooked(root);
  if (unhooked) return { status: "warn", detail: unhooked, fix: "Run `abcd init`, and commit the result." };
  const places = [{ name: "this checkout", folder: root }, ...(await newestSessions(root))];
  const logs = await Promise.all(
    places.map(async ({ name, folder }) => ({ name, codes: await lastGuardCodes(folder) })),
  );
  const telling = logs.filter(({ codes }) => codes.length > 0);
  const detail = telling.map(({ name, codes }) => `${name}: ${codes.join(", ")}`).join("\n");
  if (!telling.some(({ codes }) => codes.includes("guard-unjudged")))
    return ok(detail || "It has stopped nothing lately on this computer.");
  return {
    status: "warn",
    detail,
    fix: "It could not judge a call. Update abcd, run `abcd init` and commit the result.",
  };
}

async function newestSessions(root: string): Promise<{ name: string; folder: string }[]> {
  const head = await resolveCommit(root, "HEAD");
  if (!head) return [];
  const parent = sessionsFolder(await clonesFolder(root, head));
  const sessions = await Promise.all(
    (await namesIn(parent)).map(async (clone) => {
      const folder = join(parent, clone);
      const changedMs = (await stat(folder).catch(ifMissing))?.mtimeMs ?? 0;
      return { name: clone.replace(/-[0-9a-f]+$/, ""), folder, changedMs };
    }),
  );
  return sessions.sort((a, b) => b.changedMs - a.changedMs).slice(0, SESSIONS_SHOWN);
}

import { readFile } from "node:fs/promises";
import { UNKNOWN_EXPIRY } from "../../../domain/away/login.ts";
import { openForge } from "../../forge/client.ts";
import { environment } from "../../system/scope.ts";
import type { Host } from "../host.ts";
import { workflowsPiece } from "./piece.ts";
import { Settings } from "./presets.ts";
import { diagnoseWorkflow, offerWorkflow, requireWorkflow } from "./readiness.ts";
import { cancelRun, dispatch, runStatus } from "./runs.ts";
import { SESSION_MARKER } from "./workflow.ts";

const KIND = "github-actions";

/** An agent in a job of the repository's own workflow. */
export const githubActions: Host<typeof Settings> = {
  kind: KIND,
  wipPrefix: "actions/abcd-wip/",
  settings: Settings,
  offer: (root, { agent }) => offerWorkflow(root, agent),
  pieces: [workflowsPiece(KIND)],
  driver: (connector, { agent }) => ({
    isRemote: async () =>
      environment().GITHUB_ACTIONS === "true" && environment()[SESSION_MARKER] === `abcd-${connector}`,
    // Not GITHUB_TRIGGERING_ACTOR, which names whoever ran the job again.
    senderLogin: () => environment().GITHUB_ACTOR || undefined,
    prepare: async ({ checkout }) => requireWorkflow(await openForge(checkout), connector),
    launch: async (context, briefFile) =>
      dispatch(await openForge(context.checkout), connector, context, await readFile(briefFile, "utf8")),
    status: async ({ checkout }, session) => runStatus(await openForge(checkout), session),
    cancel: async ({ checkout }, session) => cancelRun(await openForge(checkout), session),
    login: async () => ({
      kind: "model-service-key",
      scope: ["model-service"],
      expiry: UNKNOWN_EXPIRY,
      fix: "GitHub does not know when the agent's key expires. Look it up with the key's provider.",
    }),
    diagnose: (checkout) => diagnoseWorkflow(connector, agent, checkout),
  }),
};

import { agentProgram } from "../adapters/hosts/agent-registry.ts";
import { readSessionState, type SessionState } from "../adapters/working-copy/session-state.ts";

/** What `begin` has kept here, unless that was in another of the host's sessions. */
export async function currentSession(root: string): Promise<SessionState | undefined> {
  const [kept, id] = [await readSessionState(root), agentProgram.hostSession()];
  return id === undefined || id === kept?.hostSession ? kept : undefined;
}

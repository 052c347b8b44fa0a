// Apart from registry.ts, because the guard reads this before every tool call and cannot afford to load the connectors.
export { claudeCode as agentProgram } from "./claude/session/agent-program.ts";

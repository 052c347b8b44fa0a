import { BUNDLE_PATH, LOCAL_FOLDER } from "../../../../domain/paths.ts";

const SESSION_FOLDER = `$CLAUDE_PROJECT_DIR/${LOCAL_FOLDER}/cloud`;
// The shell's own tests come first, so that a person's everyday session starts no guard and needs no Node.
const IF_NODE = "! command -v node >/dev/null ||";
const IF_BEGUN = `test ! -f "${SESSION_FOLDER}/session.json" ||`;
// Most of the guard's time goes to parsing the bundle, which Node 22 and later then do once.
const CACHED = `NODE_COMPILE_CACHE="${SESSION_FOLDER}/compiled"`;
// Every tool but those known to run no command, so that a new or renamed one still reaches the guard.
const MAY_RUN_A_COMMAND = "^(?!(Read|Edit|Write|NotebookEdit|Glob|Grep|TodoWrite|WebFetch|WebSearch)$).*";

/** The entry that `init` adds to the settings for each event. */
export const HOOKS = {
  SessionStart: { matcher: "startup|resume|clear|compact", hooks: [hook(IF_NODE, "session-start", 600)] },
  PreToolUse: { matcher: MAY_RUN_A_COMMAND, hooks: [hook(`${IF_BEGUN} ${CACHED}`, "pre-tool-use", 60)] },
  Stop: { hooks: [hook(IF_BEGUN, "stop", 600)] },
};

function hook(opening: string, event: string, timeoutSeconds: number): object {
  const command = `${opening} node "$CLAUDE_PROJECT_DIR/${BUNDLE_PATH}" hook ${event}`;
  return { type: "command", command, timeout: timeoutSeconds };
}

/** Any version's, known by the bundle that it runs. */
export function isOurCommand(command: string): boolean {
  return command.replaceAll('"', "").includes(`${BUNDLE_PATH} hook `);
}

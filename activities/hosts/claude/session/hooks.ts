import { BUNDLE_PATH, LOCAL_FOLDER, SCREEN_PATH } from "../../../../domain/paths.ts";

const [BUNDLE, SCREEN, STATE] = [BUNDLE_PATH, SCREEN_PATH, `${LOCAL_FOLDER}/cloud/session.json`].map(
  (path) => `"$CLAUDE_PROJECT_DIR/${path}"`,
);
// The shell's own tests come first, so that a person's everyday session starts no guard and needs no Node.
const ON_START = `! command -v node >/dev/null || node ${BUNDLE} hook session-start`;
// With --require, Node reads a file that has no extension as CommonJS, whatever the repository's package.json says.
const ON_TOOL_CALL = `test ! -f ${SCREEN} || node --require ${SCREEN} --eval 0`;
const ON_STOP = `test ! -f ${STATE} || node ${BUNDLE} hook stop`;
// Every tool but those known to run no command, so that a new or renamed one still reaches the guard.
const MAY_RUN_A_COMMAND = "^(?!(Read|Edit|Write|NotebookEdit|Glob|Grep|TodoWrite|WebFetch|WebSearch)$).*";

/** The entry that `init` adds to the settings for each event. A timeout is in seconds. */
export const HOOKS = {
  SessionStart: {
    matcher: "startup|resume|clear|compact",
    hooks: [{ type: "command", command: ON_START, timeout: 600 }],
  },
  PreToolUse: { matcher: MAY_RUN_A_COMMAND, hooks: [{ type: "command", command: ON_TOOL_CALL, timeout: 60 }] },
  Stop: { hooks: [{ type: "command", command: ON_STOP, timeout: 600 }] },
};

/** Any version's, known by the file that it runs. */
export function isOurCommand(command: string): boolean {
  return command.includes(SCREEN_PATH) || command.replaceAll('"', "").includes(`${BUNDLE_PATH} hook `);
}

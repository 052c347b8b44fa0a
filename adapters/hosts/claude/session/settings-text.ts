import { isDeepStrictEqual } from "node:util";
import { type JSONPath, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import * as z from "zod";
import { BUNDLE_PATH, LOCAL_FOLDER, REPORTS_FOLDER, SCREEN_PATH } from "../../../../domain/paths.ts";
import { jsonAt, withJsonItems, withJsonValue, withoutJsonValue } from "../../../../domain/scaffold/json-edit.ts";

const [BUNDLE, SCREEN, STATE] = [BUNDLE_PATH, SCREEN_PATH, `${LOCAL_FOLDER}/cloud/session.json`].map(
  (path) => `"$CLAUDE_PROJECT_DIR/${path}"`,
);
/** For the person who opens the session, and for its agent. */
const NO_NODE = JSON.stringify({
  systemMessage: "abcd: this machine has no Node, so no work can be handed back. Add Node 20 or later to its image.",
  hookSpecificOutput: {
    hookEventName: "SessionStart",
    additionalContext: `abcd needs Node 20 or later, and this machine has none. If you have a brief from abcd and cannot install Node, do no work. Write ${REPORTS_FOLDER}/<item>.md, with the YAML frontmatter item, attempt, finished_at, state: stopped, channel: branch and blame: host, and say below it that Node is missing. Push it to the branch in the brief.`,
  },
});
// The shell's own tests come first, so that a person's everyday session starts no guard and needs no Node.
const ON_START = `if command -v node >/dev/null; then node ${BUNDLE} hook session-start; elif [ "$CLAUDE_CODE_REMOTE" = true ]; then echo '${NO_NODE}'; fi`;
// With --require, Node reads a file that has no extension as CommonJS, whatever the repository's package.json says.
const ON_TOOL_CALL = `test ! -f ${SCREEN} || node --require ${SCREEN} --eval 0`;
// The very first call to the model may fail, before `begin`.
const ON_FAILURE = `! command -v node >/dev/null || node ${BUNDLE} hook stop`;
// A cloud session may be resumed on a fresh clone, which has no state.
const ON_STOP = `if [ -f ${STATE} ] || [ "$CLAUDE_CODE_REMOTE" = true ]; then ${ON_FAILURE}; fi`;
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
  StopFailure: { hooks: [{ type: "command", command: ON_FAILURE, timeout: 600 }] },
  // With -p, the program kills the StopFailure hook as it exits. This one it waits for, a minute at most.
  SessionEnd: { hooks: [{ type: "command", command: ON_FAILURE, timeout: 60 }] },
};

/** Any version's, known by the file that it runs. */
function isOurCommand(command: string): boolean {
  return command.includes(SCREEN_PATH) || command.replaceAll('"', "").includes(`${BUNDLE_PATH} hook `);
}

// Not the shorthand `"attribution": false`, for which older versions reject the whole file.
const ATTRIBUTION_OFF = { commit: "", pr: "", sessionUrl: false };

export const Attribution = z.union([z.boolean(), z.looseObject({})]);
export type Attribution = z.infer<typeof Attribution>;

const Groups = z.array(z.object({ hooks: z.array(z.object({ command: z.string().optional() })).default([]) }));
/** As much of the file's shape as the edits rely on. */
const Settings = z.object({
  attribution: Attribution.optional(),
  hooks: z.object(Object.fromEntries(Object.keys(HOOKS).map((event) => [event, Groups.optional()]))).optional(),
});

/**
 * Why the text cannot be edited; the other functions here take only one that can. Strict JSON only: an unattended
 * session passes over a file with a comment in silence, and abcd's hooks with it.
 */
export function problemWith(text: string): string | undefined {
  const errors: ParseError[] = [];
  const value: unknown = parse(text.replace(/^\uFEFF/, ""), errors, { disallowComments: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset + 1).split("\n").length;
    return `it is not plain JSON (line ${line}: ${printParseErrorCode(error.error)})`;
  }
  const [issue] = Settings.safeParse(value).error?.issues ?? [];
  if (issue) return `${issue.path.join(".") || "it"} has the wrong form (${issue.message})`;
  const repeated = ["attribution", "hooks"].find(
    (key) => !isDeepStrictEqual(jsonAt(text, [key]), Reflect.get(Object(value), key)),
  );
  return repeated && `a key is repeated at or inside "${repeated}"`;
}

export function hasOurHooks(text: string, howMany: "some" | "every"): boolean {
  return Object.keys(HOOKS)[howMany]((event) => ourHooks(text, event).length > 0);
}

/** The person's own attribution, for `withoutOurSettings` to put back. `earlier` is what this gave on the last run. */
export function theirAttribution(text: string, earlier: Attribution | undefined): Attribution | undefined {
  const now = attributionIn(text);
  if (typeof now === "boolean" || !hasOurHooks(text, "some")) return now;
  const changed = Object.entries(now ?? {}).filter(([key, value]) => value !== Reflect.get(ATTRIBUTION_OFF, key));
  return changed.length === 0 ? earlier : { ...Object(earlier), ...Object.fromEntries(changed) };
}

export function withOurSettings(original: string): string {
  if (/^\s*\{\s*\}\s*$/.test(original))
    return withOurSettings(`${JSON.stringify({ attribution: ATTRIBUTION_OFF }, null, 2)}\n`);
  let text = attributionIn(original) === true ? set(original, ["attribution"], ATTRIBUTION_OFF) : original;
  for (const [key, off] of attributionIn(text) === false ? [] : Object.entries(ATTRIBUTION_OFF))
    text = set(text, ["attribution", key], off);
  for (const [event, group] of Object.entries(HOOKS)) {
    if (ourHooks(text, event).some((path) => isDeepStrictEqual(jsonAt(text, path.slice(0, 3)), group))) continue;
    text = withJsonItems(withoutOurHooks(text, event), ["hooks", event], [group], "block") ?? text;
  }
  return text;
}

export function withoutOurSettings(original: string, theirs: Attribution | undefined): string {
  // In a file that has none of abcd's hooks, the attribution is the person's own choice.
  if (!hasOurHooks(original, "some")) return original;
  let text = Object.keys(HOOKS).reduceRight(withoutOurHooks, original);
  if (theirs === true && isDeepStrictEqual(attributionIn(text), ATTRIBUTION_OFF))
    return set(text, ["attribution"], true);
  for (const [key, off] of Object.entries(ATTRIBUTION_OFF)) {
    const [path, was] = [["attribution", key], Reflect.get(Object(theirs), key)];
    if (jsonAt(text, path) === off) text = was === undefined ? withoutJsonValue(text, path) : set(text, path, was);
  }
  return text;
}

function attributionIn(text: string): Attribution | undefined {
  return Attribution.optional().parse(jsonAt(text, ["attribution"]));
}

function set(text: string, path: JSONPath, value: unknown): string {
  return withJsonValue(text, path, value, "block") ?? text;
}

function ourHooks(text: string, event: string): JSONPath[] {
  return Groups.parse(jsonAt(text, ["hooks", event]) ?? []).flatMap(({ hooks }, group) =>
    hooks.flatMap(({ command = "" }, index) =>
      isOurCommand(command) ? [["hooks", event, group, ...(hooks.length > 1 ? ["hooks", index] : [])]] : [],
    ),
  );
}

function withoutOurHooks(text: string, event: string): string {
  const [first] = ourHooks(text, event);
  return first ? withoutOurHooks(withoutJsonValue(text, first), event) : text;
}

import { isDeepStrictEqual } from "node:util";
import { type JSONPath, type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import * as z from "zod";
import { BUNDLE_PATH, LOCAL_FOLDER } from "../../../../domain/paths.ts";
import { type Refusal, refusal } from "../../../../domain/refusal.ts";
import { valueAt, withoutValue, withValue } from "./json-edit.ts";

export const SETTINGS_PATH = ".claude/settings.json";

// Not the shorthand `"attribution": false`, for which older versions reject the whole file.
const ATTRIBUTION_OFF = { commit: "", pr: "", sessionUrl: false };

// The shell's own tests come first, so that a person's everyday session starts no guard and needs no Node.
const HAS_NO_NODE = "! command -v node >/dev/null";
const HAS_NOT_BEGUN = `test ! -f "$CLAUDE_PROJECT_DIR/${LOCAL_FOLDER}/cloud/session.json"`;
const HOOKS = {
  SessionStart: { matcher: "startup|resume|clear|compact", hooks: [hook(HAS_NO_NODE, "session-start", 600)] },
  PreToolUse: { matcher: "*", hooks: [hook(HAS_NOT_BEGUN, "pre-tool-use", 60)] },
  Stop: { hooks: [hook(HAS_NOT_BEGUN, "stop", 600)] },
};

function hook(skipWhen: string, event: string, timeoutSeconds: number): object {
  const command = `${skipWhen} || node "$CLAUDE_PROJECT_DIR/${BUNDLE_PATH}" hook ${event}`;
  return { type: "command", command, timeout: timeoutSeconds };
}

const Groups = z.array(z.object({ hooks: z.array(z.object({ command: z.string().optional() })).default([]) }));
/** As much of the file's shape as the edits rely on. */
const Settings = z.object({
  attribution: z.union([z.boolean(), z.object({})]).optional(),
  hooks: z.object({ SessionStart: Groups, PreToolUse: Groups, Stop: Groups }).partial().optional(),
});

export function withOurSettings(original: string): string {
  let text = original.trim() === "" ? "{}\n" : original;
  const { attribution } = requireSettings(text);
  if (attribution === true) text = withValue(text, ["attribution"], ATTRIBUTION_OFF);
  for (const [key, off] of attribution === false ? [] : Object.entries(ATTRIBUTION_OFF)) {
    if (valueAt(text, ["attribution", key]) !== off) text = withValue(text, ["attribution", key], off);
  }
  for (const [event, group] of Object.entries(HOOKS)) {
    const isCurrent = ourHooks(text, event).some((path) => isDeepStrictEqual(valueAt(text, path.slice(0, 3)), group));
    if (!isCurrent) text = withValue(withoutOurHooks(text, event), ["hooks", event, -1], group);
  }
  return text;
}

export function withoutOurSettings(original: string): string {
  if (original.trim() === "") return original;
  requireSettings(original);
  let text = Object.keys(HOOKS).reduceRight(withoutOurHooks, original);
  // In a file that has none of abcd's hooks, the attribution is the person's own choice.
  if (text === original) return text;
  for (const [key, off] of Object.entries(ATTRIBUTION_OFF)) {
    if (valueAt(text, ["attribution", key]) === off) text = withoutValue(text, ["attribution", key]);
  }
  return text;
}

/** Any version's, known by the bundle that they run. */
function ourHooks(text: string, event: string): JSONPath[] {
  return Groups.parse(valueAt(text, ["hooks", event]) ?? []).flatMap(({ hooks }, group) =>
    hooks.flatMap(({ command = "" }, index) => {
      if (!command.replaceAll('"', "").includes(`${BUNDLE_PATH} hook `)) return [];
      return [["hooks", event, group, ...(hooks.length > 1 ? ["hooks", index] : [])]];
    }),
  );
}

function withoutOurHooks(text: string, event: string): string {
  const [first] = ourHooks(text, event);
  return first ? withoutOurHooks(withoutValue(text, first), event) : text;
}

/** Strict JSON only: an unattended session passes over a file with a comment in silence, and abcd's hooks with it. */
function requireSettings(text: string): z.infer<typeof Settings> {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { disallowComments: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split("\n").length;
    throw unusable(`it is not plain UTF-8 JSON (line ${line}: ${printParseErrorCode(error.error)})`);
  }
  const settings = Settings.safeParse(value);
  if (!settings.success) {
    const [issue] = settings.error.issues;
    throw unusable(`${issue?.path.join(".") || "it"} has the wrong form (${issue?.message})`);
  }
  const repeated = ["attribution", "hooks"].find(
    (key) => !isDeepStrictEqual(valueAt(text, [key]), Reflect.get(Object(value), key)),
  );
  if (repeated) throw unusable(`a key is repeated at or inside "${repeated}"`);
  return settings.data;
}

function unusable(problem: string): Refusal {
  return refusal("agent-settings-unusable", { file: SETTINGS_PATH, problem });
}

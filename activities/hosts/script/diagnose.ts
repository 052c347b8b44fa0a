import { join } from "node:path";
import type { Diagnosis } from "../../../domain/diagnosis.ts";
import { reasonFor } from "../../../domain/refusal.ts";
import type { ScriptDeclaration } from "../../../domain/script-connector.ts";
import { readText } from "../../system/files.ts";
import { findProgram } from "../../system/find-program.ts";

/** Runs no script, since the only one that knows the host's tool and login also starts a session. */
export async function diagnoseScripts(
  connector: string,
  folder: string,
  { launch }: Pick<ScriptDeclaration, "launch">,
): Promise<Diagnosis[]> {
  const name = `${connector} launch script`;
  if (!launch) {
    const { message, fix } = reasonFor("connector-cannot-launch", { connector });
    return [{ name, status: "not configured", detail: message, fix }];
  }
  const [firstLine = ""] = ((await readText(join(folder, launch))) ?? "").split("\n");
  if (firstLine.endsWith("\r"))
    return [{ name, status: "fail", detail: `${launch} has Windows line ends.`, fix: "Save it with LF line ends." }];
  const interpreter = /^#!\s*(?:\S*\/env\s+(?:-S\s+)?)?(\S+)/.exec(firstLine)?.[1];
  if (interpreter && !(await findProgram(interpreter))) {
    const detail = `${launch} needs ${interpreter}, which is missing.`;
    return [{ name, status: "fail", detail, fix: "Install it, or change the script's first line." }];
  }
  return [{ name, status: "ok", detail: `${launch} can be run. It checks the host's tool and login at each send.` }];
}

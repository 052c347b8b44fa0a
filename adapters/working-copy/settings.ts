import { createReadStream } from "node:fs";
import * as z from "zod";
import { readAtMost } from "../../domain/bounded-read.ts";
import { LOCAL_FOLDER } from "../../domain/paths.ts";
import { PersonalSettings } from "../../domain/personal-settings.ts";
import { refusal } from "../../domain/refusal.ts";
import { parseTypedJson, validate } from "../../domain/settings-file.ts";
import { decode } from "../../domain/text.ts";
import { localPath, writableLocalPath } from "../git/checkout.ts";
import { ifMissing, readStored, readText, writeStored } from "../system/files.ts";

export const SETTINGS_PATH = `${LOCAL_FOLDER}/settings.json`;
const SETTINGS_MAX_MIB = 1;

export async function readPersonalSettings(root: string): Promise<PersonalSettings> {
  const bytes = await readAtMost(createReadStream(localPath(root, "settings.json")), SETTINGS_MAX_MIB).catch(
    (error: unknown) => ifMissing(error) ?? Buffer.alloc(0),
  );
  if (!bytes) throw refusal("bad-config", { file: SETTINGS_PATH, problem: `it is over ${SETTINGS_MAX_MIB} MiB` });
  const text = decode(bytes);
  return validate(PersonalSettings, parseTypedJson(text.trim() ? text : "{}", SETTINGS_PATH), SETTINGS_PATH);
}

/** The host environment in which this person's sessions run, or "" when they have named none. */
export async function readEnvironmentId(root: string): Promise<string> {
  const id = (await readText(localPath(root, "cloud", "environment")))?.trim() ?? "";
  if (/\p{Cc}/u.test(id))
    throw refusal("bad-config", {
      file: `${LOCAL_FOLDER}/cloud/environment`,
      problem: "it must be one line of UTF-8 text",
    });
  return id;
}

const FILE = "early-push.json";

/** Whether this person lets `ship` push before the local reviewers have run; undefined until they have said. */
export async function readEarlyPush(root: string): Promise<boolean | undefined> {
  return readStored(localPath(root, FILE), z.boolean());
}

export async function rememberEarlyPush(root: string, answer: boolean): Promise<void> {
  await writeStored(await writableLocalPath(root, FILE), answer);
}

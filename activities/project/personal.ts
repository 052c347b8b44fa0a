import { LOCAL_FOLDER } from "../../domain/paths.ts";
import { PersonalSettings } from "../../domain/personal-settings.ts";
import { refusal } from "../../domain/refusal.ts";
import { parseTypedJson, validate } from "../../domain/settings-file.ts";
import { localPath } from "../git/checkout.ts";
import { readText } from "../system/files.ts";

export const SETTINGS_PATH = `${LOCAL_FOLDER}/settings.json`;

export async function readPersonalSettings(root: string): Promise<PersonalSettings> {
  const text = await readText(localPath(root, "settings.json"));
  return validate(PersonalSettings, parseTypedJson(text?.trim() || "{}", SETTINGS_PATH), SETTINGS_PATH);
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

import { git, nulSeparated } from "./git.ts";

// A checkout's settings may come from its own file, or from an `includeIf` that names its folder. A clone elsewhere has neither.

/** How to reach origin, and its submodules and large files. */
const REACH =
  /^(?:(?:url|credential|http|ssh|protocol|lfs)\.|core\.(?:sshcommand|gitproxy|askpass)=|remote\.origin\.(?:uploadpack|receivepack|pushurl|proxy|proxyauthmethod|lfsurl|lfspushurl)=|submodule\..*\.url=(?!\w+:\/\/[^/]*:[^/]*@))/;
/** How a blob becomes a file. */
const FILL = /^core\.(?:autocrlf|eol|attributesfile)=/;
const FILTER = /^filter\./;
const SIGNING = /^(?:gpg\.|user\.signingkey=)/;

/** Each is `key=value`. */
export interface OwnSettings {
  readonly reach: readonly string[];
  readonly fill: readonly string[];
  readonly filters: readonly string[];
  readonly signing: readonly string[];
  /** What a partial clone leaves out, such as `blob:none`. */
  readonly partialFilter: string | undefined;
}

/** Every setting that holds in a folder, as `key=value`, the weakest first. */
export async function readSettings(folder: string): Promise<string[]> {
  const listing = await git(folder, ["config", "--list", "-z"]);
  return nulSeparated(listing).map((entry) => (entry.includes("\n") ? entry.replace("\n", "=") : `${entry}=true`));
}

export function settingIn(settings: readonly string[], key: string): string | undefined {
  return settings.findLast((setting) => setting.startsWith(`${key}=`))?.slice(key.length + 1);
}

/** The settings that hold in the checkout, and not everywhere on this computer. */
export async function readOwnSettings(root: string): Promise<OwnSettings> {
  const [own, common] = await Promise.all([readSettings(root), readSettings("/")]);
  for (const setting of common) if (own.includes(setting)) own.splice(own.indexOf(setting), 1);
  const matching = (keys: RegExp): string[] => own.filter((setting) => keys.test(setting));
  return {
    reach: matching(REACH),
    fill: matching(FILL),
    filters: matching(FILTER),
    signing: matching(SIGNING),
    partialFilter: settingIn(own, "remote.origin.partialclonefilter"),
  };
}

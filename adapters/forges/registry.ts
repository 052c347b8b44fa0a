import * as z from "zod";
import { ForgeName } from "../../domain/forge/records.ts";
import { CONFIG_PATH } from "../../domain/paths.ts";
import { ifRefused, refusal } from "../../domain/refusal.ts";
import { parseTypedJson } from "../../domain/settings-file.ts";
import { decode } from "../../domain/text.ts";
import { environment } from "../system/scope.ts";
import { readProjectFile } from "../working-copy/project-files.ts";
import type { Forge, ForgeKind } from "./forge.ts";
import { inEitherSpelling, parseRemote, type RemoteUrl } from "./remote.ts";

/** Loaded on use, since most commands ask no forge. */
export async function forgeKinds(): Promise<readonly [github: ForgeKind, ...others: ForgeKind[]]> {
  return [
    (await import("./github/github.ts")).github,
    (await import("./gitlab/gitlab.ts")).gitlab,
    (await import("./gitea/gitea.ts")).gitea,
  ];
}

/** Origin's forge. Makes no network call. */
export async function openForge(origin: RemoteUrl): Promise<Forge> {
  const forge = await findForge(origin, await namedKind(origin));
  if (!forge) throw refusal("no-forge", { source: "origin" });
  return forge;
}

export async function findForge(remote: RemoteUrl, named: ForgeKind | undefined): Promise<Forge | undefined> {
  for (const kind of named ? [named] : await forgeKinds()) {
    const forge = await kind.open(remote, kind === named);
    if (forge) return forge;
  }
  return undefined;
}

/** The kind whose files and advice a repository gets. Where nothing tells, that is GitHub. */
export async function forgeKindOf(origin: RemoteUrl): Promise<ForgeKind> {
  const [github] = await forgeKinds();
  return (await namedKind(origin)) ?? (await findForge(origin, undefined).catch(ifRefused("no-forge")))?.kind ?? github;
}

/** The kind that the person names. A public service's own address outranks that, so that no token goes astray. */
export async function namedKind(remote: RemoteUrl): Promise<ForgeKind | undefined> {
  const name = nameInVariable() ?? (await nameInConfig(remote.root));
  if (!name) return undefined;
  const kinds = await forgeKinds();
  const isPublic = await inEitherSpelling(remote, false, async (url) => {
    const host = (await parseRemote(url))?.hostname ?? "";
    return kinds.some(({ publicHosts }) => publicHosts.test(host)) || undefined;
  });
  return isPublic ? undefined : kinds.find((kind) => kind.name === name);
}

function nameInVariable(): ForgeName | undefined {
  const typed = environment().ABCD_FORGE?.trim();
  const parsed = typed ? ForgeName.safeParse(typed) : undefined;
  if (parsed?.error) throw refusal("forge-unknown", { name: typed ?? "" });
  return parsed?.data;
}

/** It names a kind and never an address, so the working tree may say it. Whoever reads the whole file reports its faults. */
async function nameInConfig(root: string): Promise<ForgeName | undefined> {
  const reading = readProjectFile(root, CONFIG_PATH).then(
    (bytes) => bytes && parseTypedJson(decode(bytes), CONFIG_PATH),
  );
  return z.object({ forge: ForgeName }).safeParse(await reading.catch(ifRefused())).data?.forge;
}

import type { Host, Offer } from "../../adapters/hosts/host.ts";
import { hosts, localHost } from "../../adapters/hosts/registry.ts";
import type { Project } from "../../adapters/project/project.ts";
import { CONFIG_PATH } from "../../domain/paths.ts";
import { refusal } from "../../domain/refusal.ts";
import { ui } from "../ui.ts";

export interface ConnectorOptions {
  readonly yes?: true;
  readonly connector?: string;
  readonly agent?: string;
}

interface ConnectorChoice {
  /** Its entry in the configuration, if one is to be added. */
  readonly connector?: { readonly kind: string };
  readonly notes: readonly string[];
  readonly advice: readonly string[];
  readonly warning?: string;
}

const NONE = "none";
const KINDS = hosts.map(({ kind }) => kind);

export async function askForConnector(
  root: string,
  existing: Project | undefined,
  { yes, connector, agent }: ConnectorOptions,
): Promise<ConnectorChoice> {
  const kind = connector ?? (agent && localHost.kind);
  if (kind === undefined) return existing ? { notes: [], advice: [] } : proposeConnector(root, yes);
  const host = hosts.find((known) => known.kind === kind);
  if (!host) throw refusal("unknown-connector-kind", { kind, kinds: KINDS.join(", ") });
  const declared = existing?.connectors.find((known) => known.kind === kind || known.name === kind);
  const offer = await host.offer(root, { agent });
  if (!declared) return acceptOffer(host, offer);
  const kept = `The connector ${declared.name} is declared already, and is kept as it is. To change it, edit ${CONFIG_PATH}.`;
  return { notes: [kept], advice: offer.settings ? offer.advice : [] };
}

async function proposeConnector(root: string, yes: true | undefined): Promise<ConnectorChoice> {
  const offers = await Promise.all(hosts.map(async (host) => ({ host, offer: await host.offer(root, {}) })));
  const ready = offers.filter(({ offer }) => offer.isReady);
  const [first] = ready;
  const menu = offers.map(({ host, offer }) => host.kind + (offer.isReady ? " (ready)" : ""));
  const answer = yes ? undefined : await askKind([...menu, NONE], first?.host.kind ?? NONE);
  const picked = offers.find(({ host }) => host.kind === answer);
  if (picked) {
    const { host, offer } = picked;
    if (offer.settings || host !== localHost) return acceptOffer(host, offer);
    const agent = await ui.ask("Which command runs your agent, reading its task from standard input?");
    return acceptOffer(host, await host.offer(root, { agent: agent || undefined }));
  }
  if (first && answer === undefined) {
    const said = `Chose ${first.host.kind}, the first kind of connector that is ready here. \`--connector\` names another.`;
    return acceptOffer(first.host, first.offer, [said]);
  }
  const advice = offers.flatMap(({ host, offer }) => offer.advice.map((text) => `For ${host.kind}: ${text}`));
  return answer === NONE ? { notes: [], advice: [] } : { notes: ["No kind of connector is ready here."], advice };
}

async function askKind(menu: readonly string[], fallback: string): Promise<string | undefined> {
  for (;;) {
    const typed = await ui.ask(`Where should sessions run: ${menu.join(", ")}? [${fallback}]`);
    const answer = typed === "" ? fallback : typed?.toLowerCase();
    if (answer === undefined || [...KINDS, NONE].includes(answer)) return answer;
    ui.note(`Type one of: ${[...KINDS, NONE].join(", ")}.`);
  }
}

function acceptOffer(
  { kind }: Host,
  { settings, advice, warning, refusal: refused }: Offer<object>,
  notes: readonly string[] = [],
): ConnectorChoice {
  if (!settings) throw refused ?? refusal("connector-incomplete", { kind, advice: advice.join(" ") });
  return { connector: { kind, ...settings }, notes, advice, warning };
}

/** For a host that commits as itself, whose work the default rule would refuse. */
export async function askToAdopt(
  kind: string | undefined,
  existing: Project | undefined,
  { yes }: ConnectorOptions,
): Promise<"adopt" | undefined> {
  const isNeeded =
    hosts.find((host) => host.kind === kind)?.commitsAsItself &&
    (existing?.config.attribution ?? "person") === "person";
  if (!isNeeded) return undefined;
  const answer = yes
    ? undefined
    : await ui.ask(`${kind} commits as itself. Remake its commits under your name, crediting the agent? [Y/n]`);
  if (/^no?$/i.test(answer ?? "")) return undefined;
  ui.note(`Set "attribution": "adopt", since ${kind} commits as itself. Its commits are remade under your name.`);
  return "adopt";
}

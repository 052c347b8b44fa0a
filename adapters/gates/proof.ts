import { mkdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Config, Gate } from "../../domain/config.ts";
import { type FailedCheck, fewestNeeds, type Need, withNeeds } from "../../domain/gate-failure.ts";
import { type NamedGate, PREPARE } from "../../domain/gate-names.ts";
import type { CommitId } from "../../domain/ids.ts";
import type { Checkout } from "../git/checkout.ts";
import { cloneAt } from "../git/clone.ts";
import { clonesFolder, ensureHome } from "../home/home.ts";
import { maskText } from "../scan/text.ts";
import { logTail, removeFolder } from "../system/files.ts";
import { endLeftoverCommand, runLogged } from "../system/run-logged.ts";
import { readPersonalSettings } from "../working-copy/settings.ts";
import { copyAdmittedFiles, maskAdmitted } from "./admitted.ts";
import { commandSetting, type GateClone, type GateSetting, gateProcessFile, prepareGateClone } from "./gate-clone.ts";
import { isHinted, pathsToShow, uncommittedIn, withheld } from "./needs.ts";
import { findSandbox } from "./sandbox.ts";
import { inTurn } from "./turns.ts";

export interface Proof {
  readonly checkout: Checkout;
  /** The person's own, with no agent's work in it: a failed command runs on it outside the sandbox too. */
  readonly commit: CommitId;
  readonly config: Pick<Config, "sandbox" | "sandboxHosts">;
  readonly say: (text: string) => void;
  /** The name of the folder for its logs, which replace the last ones there. */
  readonly logs: string;
}

/** Runs one command, after those that have passed. Undefined if it passes. */
export type TryCheck = (step: NamedGate) => Promise<FailedCheck | undefined>;

const MOST_HINTS = 8;
const TAIL_LINES = 6;
/** A search runs the command about ten times. */
const LONGEST_SEARCHED_MS = 2 * 60_000;
/** An installer would change the person's own environment, outside the sandbox. */
const ACTIVE_ENVIRONMENTS = ["VIRTUAL_ENV", "CONDA_PREFIX"];

/** Lends `work` a way to try commands as gates, and to find why one fails. It mints no receipt. */
export async function withProof<Result>(proof: Proof, work: (tryCheck: TryCheck) => Promise<Result>): Promise<Result> {
  const { checkout, commit, config, say } = proof;
  await ensureHome();
  const clones = await clonesFolder(checkout.root, commit);
  const admitted = (await readPersonalSettings(checkout.root)).gates;
  const setting = { checkout, clones, sandbox: await findSandbox(config), admitted };
  const logs = join(clones, "preflight", proof.logs);
  const spareLog = join(logs, "last-try.log");
  const passed: Gate[] = [];
  const inside = followingClone(setting, commit, "work", passed, spareLog);
  let outside: FollowingClone | undefined;
  let count = 0;

  async function findNeeds(
    step: Gate,
    output: string,
    others: readonly Need[],
    maySearch: boolean,
  ): Promise<Need[] | undefined> {
    const { clone } = await inside.ready();
    const passesWith = async (needs: readonly Need[]): Promise<boolean> => {
      const files = withNeeds({ variables: [], files: [], readable: [] }, needs).files;
      await copyAdmittedFiles(checkout.root, clone, files);
      const { failure } = await runLogged(
        step,
        await commandSetting({ ...setting, admitted: withNeeds(admitted, needs) }, clone),
        spareLog,
      );
      await Promise.all(files.map((file) => rm(join(clone, file), { force: true })));
      return !failure;
    };
    if (await passesWith([])) return [];
    const all = [...others, ...(setting.sandbox ? await pathsToShow(output, others) : [])];
    // One by one, since a pass may fill a cache, after which every run passes.
    for (const need of all.filter((each) => isHinted(each, output)).slice(0, MOST_HINTS))
      if (await passesWith([need])) return [need];
    return maySearch && (await passesWith(all)) && !(await passesWith([])) ? fewestNeeds(all, passesWith) : undefined;
  }

  const tryCheck: TryCheck = async (named) => {
    const step = { ...Gate.parse({ name: named.name, run: named.run }), ...named };
    const log = join(logs, `${++count}-${step.name.replace(/[^\w.-]+/g, "-")}.log`);
    say(`Trying ${step.name}: ${step.run}`);
    const { failure: outcome } = await runLogged(step, await inside.ready(), log);
    if (!outcome) return void inside.keep(step);

    say(`It ${outcome}. Trying it outside the sandbox, after the steps that have passed.`);
    const others = await withheld(checkout.root, admitted);
    outside ??= followingClone(
      { ...setting, sandbox: undefined, admitted: withNeeds(admitted, others) },
      commit,
      "base",
      passed,
      spareLog,
    );
    const shell = await outside.ready();
    const startedMs = Date.now();
    const passesOutside = !(await runLogged(step, shell, spareLog)).failure;
    const maySearch = Date.now() - startedMs < LONGEST_SEARCHED_MS;
    const output = await logTail(log);
    if (passesOutside) say("It passes there. Looking for what it lacks in the sandbox.");
    const needs = passesOutside ? await findNeeds(step, output, others, maySearch) : undefined;
    if (needs?.length === 0) {
      say("It passed in the sandbox on a second run, so it may be flaky.");
      return void inside.keep(step);
    }
    if (passesOutside || step.name === PREPARE) await inside.discard();
    if (step.name === PREPARE) await outside.discard();

    const admit = Object.entries(withNeeds({ variables: [], files: [], readable: [] }, needs ?? []));
    const tail = await maskText(await maskAdmitted(checkout.root, output));
    return {
      name: step.name,
      run: step.run,
      outcome,
      log,
      tail: tail.trim().split("\n").slice(-TAIL_LINES).join("\n"),
      passesOutside,
      uncommitted: passesOutside ? [] : await uncommittedIn(checkout.root, `${step.run}\n${output}`),
      admit: needs ? Object.fromEntries(admit.filter(([, values]) => values.length > 0)) : null,
    };
  };

  return inTurn(async () => {
    await removeFolder(logs);
    await mkdir(logs, { recursive: true, mode: 0o700 });
    await endLeftoverCommand(gateProcessFile());
    // What ran with the person's own variables may have printed them.
    return work(tryCheck).finally(() =>
      Promise.all([inside.discard(), outside?.discard(), rm(spareLog, { force: true })]),
    );
  });
}

/** A clone that is made when it is first needed, and in which the steps that have passed have run. */
interface FollowingClone {
  ready(): Promise<GateClone>;
  /** The step has just passed here. */
  keep(step: Gate): void;
  discard(): Promise<void>;
}

function followingClone(
  setting: GateSetting,
  commit: CommitId,
  slot: "work" | "base",
  passed: Gate[],
  log: string,
): FollowingClone {
  const folder = join(setting.clones, "preflight", `init-${slot}`);
  let clone: GateClone | undefined;
  let ran = 0;
  return {
    async ready() {
      if (!clone) {
        await cloneAt(setting.checkout, folder, commit, { isOwn: true });
        clone = await prepareGateClone(setting, folder, slot);
        const env = Object.entries(clone.env).filter(
          ([name]) => setting.sandbox || !ACTIVE_ENVIRONMENTS.includes(name),
        );
        clone = { ...clone, env: Object.fromEntries(env) };
      }
      for (const step of passed.slice(ran)) await runLogged(step, clone, log);
      ran = passed.length;
      return clone;
    },
    keep(step) {
      ran = passed.push(step);
    },
    async discard() {
      await clone?.close();
      await removeFolder(folder);
      [clone, ran] = [undefined, 0];
    },
  };
}

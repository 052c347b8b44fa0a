import fc from "fast-check";
import { FAULTS } from "./faults.ts";
import { STORIES } from "./stories.ts";

const FAULTS_A_RUN = 8;

export function pointsOf(steps) {
  return Object.entries(steps).flatMap(([activity, programs]) =>
    ["before", ...(programs > 0 ? ["during"] : []), "after"].map((phase) => ({ activity, phase })),
  );
}

/** The story and the faults that a seed stands for. The same seed always gives the same plan. */
export function planOf(seed) {
  const names = Object.keys(STORIES);
  const story = names[seed % names.length];
  const { steps, needsGithub, onlyFaults = /./ } = STORIES[story];
  const round = Math.floor(seed / names.length);
  const onGithub = needsGithub || round % 2 === 1;
  const points = pointsOf(steps);
  const draws = fc.sample(fc.noBias(fc.tuple(fc.nat(), fc.nat(), fc.nat())), { seed, numRuns: FAULTS_A_RUN });

  const faults = [];
  for (const [index, [which, where, variant]] of draws.entries()) {
    // Successive seeds walk through every point in turn. The stride spreads one run's faults over its story.
    const stride = [5, 7, 11, 13].find((prime) => points.length % prime !== 0);
    const { activity, phase } = points[((round * FAULTS_A_RUN + index) * stride) % points.length];
    const point = { story, onGithub, activity, phase, earlier: faults.map(({ kind }) => kind) };
    const kinds = Object.keys(FAULTS).filter((kind) => onlyFaults.test(kind) && (FAULTS[kind].fits?.(point) ?? true));
    const nth = phase === "during" ? 1 + (where % steps[activity]) : 0;
    faults.push({ activity, phase, nth, kind: kinds[which % kinds.length], variant });
  }
  return { seed, story, onGithub, faults };
}

export function describePlan({ seed, story, onGithub, faults }) {
  const each = faults.map(({ kind, phase, activity }) => `${kind} ${phase} ${activity}`);
  return `seed ${seed}, ${story}${onGithub ? " on GitHub" : ""}: ${each.join("; ")}`;
}

import type { Project } from "../../activities/project/project.ts";
import type { Written } from "../../activities/scaffold/write.ts";
import { indented } from "../../domain/text.ts";

export function describeFiles(files: readonly Written[]): string {
  return files.map(({ path, change }) => `${change.padEnd(8)} ${path}`).join("\n");
}

export function describeGates({ config: { prepare, gates } }: Project): string {
  if (gates.length === 0)
    return 'No gates were found, so nothing will check an agent\'s work. Name one with `--gate "<command>"`.';
  const steps = [...(prepare ? [{ name: "prepare", run: prepare }] : []), ...gates];
  const width = Math.max(...steps.map(({ name }) => name.length));
  return `Work must pass:\n${indented(steps.map(({ name, run }) => `${name.padEnd(width)}  ${run}`).join("\n"))}`;
}

export function describeProject(project: Project): string {
  const names = project.connectors.map(({ name }) => name).join(", ");
  return `${describeGates(project)}\n${names ? `Connectors: ${names}` : "No connector is declared, so nothing can be sent yet."}`;
}

export function describeSteps(files: readonly Written[], advice: readonly string[], next: readonly string[]): string {
  const byHand = [...files.flatMap((file) => (file.advice ? [`${file.path}: ${file.advice}`] : [])), ...advice];
  const bullets = byHand.map((text) => `- ${indented(text).trimStart()}`);
  return [
    bullets.length > 0 && `Left for you:\n${bullets.join("\n")}`,
    next.length > 0 && `Next:\n${indented(next.join("\n"))}`,
  ]
    .filter(Boolean)
    .join("\n\n");
}

import { type InitOptions, type InitReport, init, undoInit } from "../app/init/init.ts";
import { describeGates } from "../domain/gate-names.ts";
import { columns, indented, paragraphs } from "../domain/text.ts";
import type { Outcome } from "./output.ts";

export async function run(options: InitOptions & { undo?: true; hooks?: true }): Promise<Outcome> {
  if (options.undo) {
    const undone = await undoInit();
    const list =
      [describeFiles(undone.files), ...undone.notes].join("\n").trim() || "Nothing that `abcd init` wrote is here.";
    return { json: undone, text: `${list}\n\n${describeSteps(undone.files, [], undone.next)}` };
  }
  const done = await init(options);
  const { files, connectors, notes, advice, next } = done;
  const declared =
    connectors.length > 0
      ? `Connectors: ${connectors.join(", ")}`
      : "No connector is declared, so nothing can be sent yet.";
  const sections = [
    describeFiles(files),
    `${describeGates(done)}\n${declared}`,
    notes.join("\n"),
    describeSteps(files, advice, next),
  ];
  return { json: done, text: paragraphs(sections) };
}

function describeFiles(files: InitReport["files"]): string {
  return columns(
    files.map(({ path, change }) => [change, path]),
    ["created".length],
  ).join("\n");
}

function describeSteps(files: InitReport["files"], advice: readonly string[], next: readonly string[]): string {
  const byHand = [...files.flatMap((file) => (file.advice ? [`${file.path}: ${file.advice}`] : [])), ...advice];
  const bullets = byHand.map((text) => `- ${indented(text).trimStart()}`);
  return paragraphs([
    bullets.length > 0 && `Left for you:\n${bullets.join("\n")}`,
    next.length > 0 && `Next:\n${indented(next.join("\n"))}`,
  ]);
}

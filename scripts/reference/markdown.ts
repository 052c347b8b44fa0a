const GENERATED = "<!-- Generated from the source by `npm run docs`. -->";

export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(head), line(head.map(() => "---")), ...rows.map(line)].join("\n");
}

/** Outside code spans, Markdown would take `<name>` for a tag and hide it. */
export function prose(text: string): string {
  return text.replaceAll("\n", " ").replace(/(`[^`]*`)|</g, (_, code?: string) => code ?? "&lt;");
}

export function page(...blocks: readonly (string | false | undefined)[]): string {
  return `${[GENERATED, ...blocks].filter(Boolean).join("\n\n")}\n`;
}

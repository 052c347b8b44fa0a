// Forges and preview services start nothing for a commit that carries one of these marks.

const MARKS =
  /[ \t]*(?:\[(?:(?:skip|no)[ _-](?:ci|actions|netlify|vercel|azp|travis)|(?:ci|actions|netlify|travis)[ _-]skip)\]|\*\*\*NO_CI\*\*\*)|^skip-checks: ?true[ \t]*(?:\n|$)/gim;

/** The message of a commit that holds no work. The mark is a trailer, since other tools know these commits by their subjects. */
export function bookkeepingMessage(subject: string, trailers: readonly string[] = []): string {
  return `${subject}\n\n${[...trailers, "Abcd-CI: [skip ci]", "Assisted-by: abcd:dev"].join("\n")}\n`;
}

/** Undefined for a message that has no mark. */
export function withoutSkipCi(message: string): string | undefined {
  const text = message.replace(MARKS, "");
  return text === message ? undefined : text.replace(/\n{3,}/g, "\n\n").trimStart();
}

const FILLER = /example|placeholder|redacted|changeme|dummy|your|x{4}x*|0{8}0*/i;
const STILL_RANDOM = /[a-z0-9]{16}/i;

/** A token as documentation writes one. Filler put beside a real token does not make it one. */
export function isPlaceholderToken(token: string): boolean {
  const rest = token.split(FILLER);
  return rest.length > 1 && !rest.some((part) => STILL_RANDOM.test(part));
}

const VARIABLE = /^[$%]|\$[{(]|[<>{}[\]]|\*{3}|\.{3}|…/;
const NAMES_ITSELF =
  /^(?:my|some|the|test|fake|sample|db|new|old|super|top)?[-_]?(?:pass(?:word|wd|phrase)?|pwd|secret|token|(?:api[-_]?)?key|foo|bar|test|abc)(?:[-_]?(?:here|value|bar|key|token|secret))?\d{0,6}$/i;

/** A password or other free-form value as documentation, a template or a test writes one. */
export function isPlaceholderValue(value: string): boolean {
  return VARIABLE.test(value) || NAMES_ITSELF.test(value) || isPlaceholderToken(value);
}

/** Names that are reserved for documentation and tests, or that lead nowhere but this machine. */
export function isPlaceholderHost(host: string): boolean {
  return /(?:^|\.)(?:(?:example|domain|yourdomain|yourcompany)\.[a-z.]{2,6}|example|test|invalid|localhost|host|hostname)$|^127\.|^\[::1\]$/i.test(
    host,
  );
}

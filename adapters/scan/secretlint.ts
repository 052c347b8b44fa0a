import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import type { SecretLintRuleContext, SecretLintSourceCode } from "@secretlint/types";
import type { Match } from "../../domain/scan/match.ts";
import { isPlaceholderToken } from "../../domain/scan/placeholders.ts";

/**
 * secretlint's rules that abcd runs, with the name a finding shows and the matches that count. Left out are
 * `filter-comments`, which lets a text switch the others off; `gcp`, which opens files; and the two for a password in
 * a URL, which know few schemes and pass any password that holds the word "password".
 */
const USED: Readonly<Record<string, { readonly rule: string; readonly only?: RegExp }>> = {
  // It also reports account numbers and the ids of users and roles, which open nothing.
  aws: { rule: "aws-key", only: /^(?:AKIA|ASIA|A3T)|^[A-Za-z0-9/+=]{40}$/ },
  // These two would take any snake_case name of the right length, such as one of npm's own variables.
  github: { rule: "github-token", only: /^github_pat_|^gh._[^_]+$/ },
  npm: { rule: "npm-token", only: /^npm_[^_]+$/ },
  slack: { rule: "slack-token", only: /^https|-\d{6}/i },
  anthropic: { rule: "anthropic-key" },
  openai: { rule: "openai-key" },
  privatekey: { rule: "private-key" },
  sendgrid: { rule: "sendgrid-key" },
  shopify: { rule: "shopify-token" },
  linear: { rule: "linear-key" },
  "1password": { rule: "1password-token" },
};

/**
 * The rules are called without secretlint's engine, whose time is quadratic in the number of findings and whose
 * profiler keeps records of every call for the life of the process.
 */
export async function secretlintMatches(content: string): Promise<Match[]> {
  const matches: Match[] = [];
  // With no name, a file gets no rule of its own, and the content is all that the rules read.
  const source = { content } as SecretLintSourceCode;
  for (const { meta, create } of rules) {
    const used = USED[meta.id.replace("@secretlint/secretlint-rule-", "")];
    if (!used) continue;
    const context: SecretLintRuleContext = {
      sharedOptions: {},
      ignore: () => {},
      createTranslator: () => (messageId, data) => ({ message: "", messageId: String(messageId), data }),
      report: ({ range, message }) => {
        // The range for an AWS secret key has the key's length, but starts at its name.
        const value = message.messageId === "AWSSecretAccessKey" ? keyIn(message.data) : content.slice(...range);
        if (isPlaceholderToken(value) || used.only?.test(value) === false) return;
        const start = content.indexOf(value, range[0]);
        matches.push({ kind: "secret", rule: used.rule, start, end: start + value.length });
      },
    };
    await create(context, { enableIDScanRule: true }).file?.(source);
  }
  return matches;
}

function keyIn(data: unknown): string {
  return (data as { KEY: string }).KEY;
}

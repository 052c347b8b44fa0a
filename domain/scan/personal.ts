import { type Match, matchesOf } from "./match.ts";
import { isPlaceholderHost } from "./placeholders.ts";

// The lookarounds leave out the login of a URL, and of an address that git or scp takes.
const EMAIL =
  /(?<![\w.%+/-])(?<!:\/\/[^\s/]{1,256})([\w%+-][\w.%+-]{0,63})@([a-z0-9][a-z0-9-]{0,62}(?:\.[a-z0-9-]{1,63}){0,6}\.[a-z]{2,24})(?![\w(-]|\.\w|:[\w~/])/gi;
const NOBODYS_MAILBOX = /^(?:git|no-?reply|do-?not-?reply|user(?:name)?|you|your[\w.-]*|name|foo|test|someone)$/i;
const FILE_OR_VERSION = /^v?\d+(?:x|\.\d+)\.|\.(?:png|jpe?g|gif|svg|webp|[cm]?[jt]sx?|json|css|patch|tgz|service)$/i;

const PHONE =
  /(?<![\w+)\]])(?:\+[1-9]\d{0,2}(?:[ -]\(?\d{1,5}\)?){1,2}[ -]\d{3,7}(?:[ -]\d{2,4})?|\([2-9]\d\d\) \d{3}-\d{4})(?![\w-]|\.\d)/g;
const FICTIONAL_PHONE = /555\)?[ -](?:01\d\d|555|123)/;
const SOCIAL_SECURITY = /(?<![\w.-])(?!000|666|9|123-45-6789)\d{3}-(?!00)\d\d-(?!0000)\d{4}(?![\w-])/g;
const CARD = /(?<![\w.-]|\d )[3-6]\d{3}([ -])\d{4}\1\d{4}\1\d{4}(?![\w-]| \d)/g;

export function personalData(text: string): Match[] {
  const named = (rule: string, pattern: RegExp, counts: (value: string) => boolean): Match[] =>
    matchesOf(text, "personal-data", pattern, ([value]) => counts(value)).map((match) => ({ ...match, rule }));
  return [
    ...matchesOf(text, "email", EMAIL, isSomeonesAddress),
    ...named("phone-number", PHONE, (phone) => digitsOf(phone).length >= 10 && !FICTIONAL_PHONE.test(phone)),
    ...named("social-security-number", SOCIAL_SECURITY, () => true),
    ...named("card-number", CARD, isCardNumber),
  ];
}

function isSomeonesAddress([, mailbox = "", host = ""]: RegExpExecArray): boolean {
  const isRelay = /(?:^|\.)noreply\./i.test(host);
  return !(isRelay || NOBODYS_MAILBOX.test(mailbox) || isPlaceholderHost(host) || FILE_OR_VERSION.test(host));
}

function digitsOf(value: string): number[] {
  return [...value.replace(/\D/g, "")].map(Number);
}

/** Luhn's check. The cards that payment services hand out for tests repeat a few digits. */
function isCardNumber(value: string): boolean {
  const digits = digitsOf(value);
  const weighed = digits.map((digit, index) => (index % 2 === 1 ? digit : ((digit * 2) % 10) + Math.floor(digit / 5)));
  return new Set(digits).size > 4 && weighed.reduce((sum, digit) => sum + digit) % 10 === 0;
}

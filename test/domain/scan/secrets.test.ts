import { expect, test } from "vitest";
import { variableValues } from "../../../domain/scan/secrets.ts";
import { noise } from "../../support/leaks.ts";

const random = `7${noise(11)}`;

test.each([
  ["DEPLOY_TOKEN", random, true],
  ["PGPASSWORD", random, true],
  ["service_api_key_2", random, true],
  ["SIGNING_PASSPHRASE", "four plain words (no digit)", true],
  ["POSTGRES_PASSWORD", "postgres", false],
  ["MAX_TOKENS", "10000000", false],
  ["TOKENIZERS_PARALLELISM", "false", false],
  ["SSH_KEY", "~/.ssh/id_ed25519", false],
  ["AWS_ACCESS_KEY_ID", random, false],
  ["GIT_CONFIG_KEY_0", "credential.interactive", false],
  ["API_KEY", "your-key-goes-here-123", false],
  ["BUILD_NUMBER", random, false],
])("%s=%s is a secret: %s", (name, value, isSecret) => {
  const text = `a ${value} b${value}`;
  const found = variableValues(text, { [name]: value }).map(({ start, end }) => text.slice(start, end));
  expect(found).toEqual(isSecret ? [value, value] : []);
});

import { createHash } from "node:crypto";
import { join } from "node:path";
import { writeFiles } from "./scratch.ts";

// Everything here is put together at run time, so that no scanner finds it in this repository.

/** Letters and digits that look random, and are the same on every run. */
export function noise(length, seed = "") {
  const bytes = createHash("shake256", { outputLength: length * 2 }).update(seed);
  return bytes.digest("base64").replace(/\W/g, "").slice(0, length);
}

export const githubToken = (seed = "") => `gh${"p"}_${noise(36, seed)}`;
export const sessionLink = (id = `01${noise(22)}`) => `https://agents.example/code/sess${"ion"}_${id}`;
export const footer = `Gener${"ated"} with [Some Tool](https://tool.example)`;
export const homeOf = (name) => `/ho${"me"}/${name}`;
export const address = (mailbox) => `${mailbox}${"@"}abcd-fixtures.dev`;

export function privateKey(kind = "RSA ", body = `MII${noise(253)}`) {
  const rule = (word) => `-----${word} ${kind}PRIVATE ${"KEY"}-----`;
  return [rule("BEGIN"), ...body.match(/.{1,64}/g), rule("END")].join("\n");
}

export const ghsa = (groups) => `GH${"SA"}-${groups}`;
export const ADVISORY = {
  ghsa_id: ghsa("2345-6789-cfgh"),
  title: "Overflow in the café's exporter",
  cve_id: "CVE-2026-1234",
};

export function embargoState(fields = {}) {
  return { schema_version: 2, repo: "o/r", pending: [], advisories: [{ ...ADVISORY, published_at: null }], ...fields };
}

/** Writes a store under the repository's first commit, and gives the path of its state file. */
export function writeStore(
  repository,
  state = embargoState(),
  root = repository.git("rev-list", "--max-parents=0", "HEAD"),
) {
  const file = `worktrees/${root}/embargo/.abcd/.work.local/embargo/state.json`;
  writeFiles(repository.machine.home, { [file]: typeof state === "string" ? state : JSON.stringify(state) });
  return join(repository.machine.home, file);
}

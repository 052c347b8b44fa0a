import { expect, test } from "vitest";
import { refused } from "../../../support/forge.ts";
import { box, documentedConnector } from "../../../support/hosts.ts";

const FOLDER = "scripts/cloud/connectors/box";
const CONF = documentedConnector()[`${FOLDER}/connector.conf`];

async function setUpWith(script) {
  const host = await box(
    script && { [`${FOLDER}/connector.conf`]: `${CONF}setup=setup\n`, [`${FOLDER}/setup`]: script },
  );
  return host.within(() => host.driver.setUp(host.repository.root));
}

test("the manual's example, which the conformance suite runs, has 20 lines", () => {
  expect(Object.values(documentedConnector()).join("").match(/\n/g)).toHaveLength(20);
});

test("setup gives the script's lines, from the repository's root", async () => {
  expect(await setUpWith("#!/bin/sh\necho Linked.\necho\nls\necho noise >&2\n")).toEqual(["Linked.", "scripts"]);
  expect(await setUpWith(undefined)).toEqual([]);
});

test.each([
  ["#!/bin/sh\necho No disk. >&2\nexit 1\n", "No disk."],
  ["#!/no/such/shell\n", "Check its first line"],
])("a setup script that fails says why: %j", async (script, words) => {
  await expect(setUpWith(script)).rejects.toMatchObject(
    refused("connector-setup-failed", { detail: expect.stringContaining(words) }),
  );
});

test.each([
  [{ launch: "#!/usr/bin/env sh\n" }, "ok", "can be run"],
  [{ launch: "#!/usr/bin/env no-such-shell\n" }, "fail", "no-such-shell"],
  [{ launch: "#!/bin/sh\r\n" }, "fail", "line ends"],
  [{ "connector.conf": CONF.replace("launch=launch", "") }, "not configured", "no launch script"],
])("doctor on %j gives %s", async (files, status, words) => {
  const host = await box(Object.fromEntries(Object.entries(files).map(([name, text]) => [`${FOLDER}/${name}`, text])));
  expect(await host.ask("diagnose")).toMatchObject([{ status, detail: expect.stringContaining(words) }]);
});

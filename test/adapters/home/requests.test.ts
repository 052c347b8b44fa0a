import { rmSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { openCheckout } from "../../../adapters/git/checkout.ts";
import { homePath } from "../../../adapters/home/home.ts";
import { requestPath } from "../../../adapters/home/request-files.ts";
import { readRequest, recordRequest, requestsFor } from "../../../adapters/home/requests.ts";
import { writeStored } from "../../../adapters/system/files.ts";
import { testMachine } from "../../support/scratch.ts";

test("requests are found by item without reading the others, and a lost or damaged index is made again", async () => {
  const machine = testMachine();
  vi.stubEnv("ABCD_HOME", machine.home);
  onTestFinished(() => vi.unstubAllEnvs());
  const checkout = await openCheckout(machine.repository().root);
  const record = async (item) => (await recordRequest(checkout, { kind: "send", item, allowToolingChanges: false })).id;
  const found = async () => (await requestsFor(["iss-1"], ["send"])).map(({ id }) => id);

  const [first, other] = [await record("iss-1"), await record("iss-2")];
  expect(await found()).toEqual([first]);
  // Were the other request read again, it would now count as this item's.
  await writeStored(requestPath(other, "request.json"), { ...(await readRequest(other)), item: "iss-1" });
  const second = await record("iss-1");
  expect(await found()).toEqual([first, second]);

  writeFileSync(homePath("request-index.json"), "{");
  expect(await found()).toEqual([first, other, second]);
  rmSync(homePath("request-index.json"));
  expect(await found()).toEqual([first, other, second]);
});

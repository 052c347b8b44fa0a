import { expect, test } from "vitest";
import { readPersonalSettings, SETTINGS_PATH } from "../../../adapters/working-copy/settings.ts";
import { testMachine, writeFiles } from "../../support/scratch.ts";

test("a fault in the personal settings is named by the file's own line, and a blank file is no fault", async () => {
  const { folder } = testMachine();
  writeFiles(folder, { [SETTINGS_PATH]: '\n\n{ "notify": "grep \\d" }' });
  await expect(readPersonalSettings(folder)).rejects.toThrow(`${SETTINGS_PATH} is not valid: line 3: \\d`);
  writeFiles(folder, { [SETTINGS_PATH]: " \n" });
  expect((await readPersonalSettings(folder)).gates.files).toEqual([]);
});

test("personal settings may be missing, and are read with a limit", async () => {
  const { folder } = testMachine();
  expect((await readPersonalSettings(folder)).gates.files).toEqual([]);
  writeFiles(folder, { [SETTINGS_PATH]: `{}${" ".repeat(1024 ** 2)}` });
  await expect(readPersonalSettings(folder)).rejects.toThrow("it is over 1 MiB");
});

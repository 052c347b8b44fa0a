import plist from "plist";
import { expect, test } from "vitest";
import { launchdAgent, systemdUnit } from "../../domain/service.ts";

const awkward = `/opt/a b/100%/$x/é"'\\<&>`;
const service = { name: "abcd-1", command: ["/opt/a b/node", awkward, "worker"], variables: { ABCD_HOME: awkward } };

test("systemd expands nothing in an awkward path", () => {
  const lines = systemdUnit(service).split("\n");
  expect(lines).toContain(String.raw`ExecStart="/opt/a b/node" "/opt/a b/100%%/$$x/é\"'\\<&>" "worker"`);
  expect(lines).toContain(String.raw`Environment="ABCD_HOME=/opt/a b/100%%/$x/é\"'\\<&>"`);
});

test("launchd gets an awkward path as it is", () => {
  expect(plist.parse(launchdAgent(service))).toMatchObject({
    ProgramArguments: service.command,
    EnvironmentVariables: service.variables,
  });
});

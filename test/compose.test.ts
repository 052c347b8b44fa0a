import { execa } from "execa";
import { expect, inject, test } from "vitest";
import manifest from "../package.json" with { type: "json" };
import { RETENTION_DAYS, SEARCH_ATTRIBUTES } from "../workers/server/namespace.ts";
import { composeFile, namespaceScript } from "./support/compose.ts";

test.runIf(inject("compose"))("docker-compose.yml is valid, pinned, checked for health and on loopback", async () => {
  // `config` only reads the file, and asks no engine.
  const args = ["--file", composeFile, "config", "--format", "json"];
  const { stdout, stderr } = await execa(inject("compose"), args, { env: {}, extendEnv: false });
  expect(stderr).toBe("");
  const { services, volumes } = JSON.parse(stdout);
  const all = Object.values(services);
  for (const { image } of all) expect(image).toMatch(/:\d+\.\d+/);
  expect(all.flatMap(({ ports = [] }) => ports.map((port) => `${port.host_ip}:${port.published}`))).toEqual([
    "127.0.0.1:7233",
    "127.0.0.1:8233",
  ]);
  expect(Object.keys(services).filter((name) => services[name].healthcheck)).toEqual(["postgres", "temporal", "ui"]);
  expect(Object.keys(volumes)).toEqual([services.postgres.volumes[0].source]);
  expect(services.schema.image.split(":")[1]).toBe(services.temporal.image.split(":")[1]);
});

test("it is in the package, and prepares the namespace as the embedded server does", () => {
  expect(manifest.files).toContain("docker-compose.yml");
  const created = [...namespaceScript().matchAll(/--type (\w+)(.*)/g)].flatMap(([, type, flags]) =>
    [...flags.matchAll(/--name (\w+)/g)].map(([, name]) => [name, type]),
  );
  expect(created).toEqual(SEARCH_ATTRIBUTES.map(({ name, type }) => [name, type.name]));
  expect(namespaceScript()).toContain(`--retention ${RETENTION_DAYS}d`);
});

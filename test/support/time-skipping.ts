import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import which from "which";
import { toolsFolder } from "./tools.ts";

const VERSION = "1.32.1";
const POM = `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>abcd</groupId><artifactId>time-skipping</artifactId><version>1</version>
  <dependencies>
    <dependency><groupId>io.temporal</groupId><artifactId>temporal-test-server</artifactId><version>${VERSION}</version></dependency>
  </dependencies>
</project>
`;

/** Temporal's time-skipping test server, as the Java program on Maven Central. Undefined where it cannot be had. */
export async function timeSkippingServer() {
  if (process.env.ABCD_TIME_SKIPPING_BIN) return process.env.ABCD_TIME_SKIPPING_BIN;
  const folder = join(toolsFolder, `temporal-test-server-${VERSION}`);
  const program = join(folder, "run");
  if (!which.sync("java", { nothrow: true })) return undefined;
  if (existsSync(program)) return program;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "pom.xml"), POM);
  const copy = await execa("mvn", ["-q", "-B", "dependency:copy-dependencies", "-DoutputDirectory=lib"], {
    cwd: folder,
    reject: false,
  });
  if (copy.failed) {
    console.warn(copy.message);
    return undefined;
  }
  const script =
    'exec java -XX:TieredStopAtLevel=1 -cp "$(dirname "$0")/lib/*" io.temporal.testserver.TestServer "$@" 2>"$(dirname "$0")/log"';
  writeFileSync(program, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return program;
}

import { defineConfig } from "vitest/config";
import { TableReporter } from "./support/table.ts";

export default defineConfig({
  test: {
    dir: "test/bench",
    include: ["*.row.ts"],
    globalSetup: ["test/support/global-setup.ts"],
    reporters: ["default", new TableReporter()],
    fileParallelism: false,
    testTimeout: 3_600_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 600_000, interval: 100 } },
  },
});

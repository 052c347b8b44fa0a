import { rmSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { supervise } from "../../../workers/worker/supervisor.ts";
import { scratchFolder } from "../../support/scratch.ts";

test("a worker is idle only once Temporal has answered that nothing is open", async () => {
  const home = scratchFolder();
  vi.stubEnv("ABCD_HOME", home);
  onTestFinished(() => rmSync(home, { recursive: true }));
  const count = vi
    .fn()
    .mockResolvedValueOnce({ count: 1 })
    .mockRejectedValueOnce(new Error("down"))
    .mockResolvedValue({ count: 0 });
  const keeping = {
    client: { workflow: { count } },
    target: { isEmbedded: false },
    home: "h",
    idleAfterMs: 1000,
    lastMessageAt: () => 0,
  };
  expect(await supervise({ ...keeping, stopping: new AbortController().signal })).toBe("idle");
  expect(count).toHaveBeenCalledTimes(3);
});

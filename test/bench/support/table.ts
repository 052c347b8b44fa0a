import { execFileSync } from "node:child_process";
import { availableParallelism, cpus, loadavg, totalmem } from "node:os";

/** Prints the rows that the measurements left in their `task.meta.rows`, as Markdown. A miss fails nothing. */
export class TableReporter {
  #loadAtStart = loadavg()[0];

  onTestRunEnd(modules) {
    const rows = modules
      .toSorted((a, b) => a.moduleId.localeCompare(b.moduleId))
      .flatMap((module) => [...module.children.allTests()].flatMap((test) => test.meta().rows ?? []));
    const verdict = (isMet) => (isMet === undefined ? "" : isMet ? "yes" : "**no**");
    const lines = [
      ["What", "abcd", "Baseline", "Target", "Met"],
      ["---", "---", "---", "---", "---"],
      ...rows.map(({ what, abcd, baseline = "", target = "", isMet }) => [
        what,
        abcd,
        baseline,
        target,
        verdict(isMet),
      ]),
    ];
    const hardware = [
      `${availableParallelism()} cores (${cpus()[0].model.trim()})`,
      `${Math.round(totalmem() / 1024 ** 3)} GB`,
      `Node ${process.versions.node}`,
      execFileSync("git", ["--version"], { encoding: "utf8" }).trim().replace("version ", ""),
      `load average ${this.#loadAtStart.toFixed(1)} at the start`,
    ];
    console.log(`${hardware.join(", ")}.\n\n${lines.map((cells) => `| ${cells.join(" | ")} |`).join("\n")}\n`);
  }
}

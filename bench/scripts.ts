import { withTestEnvironment } from "../harness/index.ts";
import { writeFileTree } from "../scripts/score/fixture-home.ts";
import { ProbeBudget } from "../src/analysis/probes/budget.ts";
import { analyseWithProbes } from "../src/analysis/probes/index.ts";
import { createCommandContext } from "../src/report/command-context.ts";
import { type BenchmarkRow, getPercentile } from "./statistics.ts";

const BUDGET_MS = 150;

/** Python source of `functionCount` functions, each of which is called: five lines per function. */
function createModuleSource(functionCount: number): string {
  return Array.from(
    { length: functionCount },
    (_, index) =>
      `def step${index}(rows):\n    total = sum(len(row) for row in rows)\n    print(f"step ${index}: {total}")\n\nstep${index}(["a", "b"])\n`,
  ).join("");
}

/** The median CPU time of a warm analysis with probes. The script is only analysed. */
export function measureScripts(): Promise<BenchmarkRow[]> {
  return withTestEnvironment({}, async ({ workspace: cwd, home }) => {
    const moduleNames = Array.from({ length: 10 }, (_, index) => `module${index}`);
    const { action, surroundings } = createCommandContext({ command: "python3 main.py", shell: "bash", cwd, home });
    const samples: number[] = [];
    for (let run = 0; run < 10; run++) {
      // Distinct sources, so that no run finds its syntax trees in the cache.
      writeFileTree(cwd, {
        ...Object.fromEntries(moduleNames.map((name) => [`${name}.py`, `${createModuleSource(10)}# ${run}`])),
        "main.py": `import ${moduleNames.join(", ")}\n${createModuleSource(400)}# ${run}`,
      });
      const start = process.threadCpuUsage();
      const { unknowns } = await analyseWithProbes(action, surroundings, () => new ProbeBudget(60_000));
      const { user, system } = process.threadCpuUsage(start);
      if (unknowns.length > 0) throw new Error(`main.py was not fully analysed: ${JSON.stringify(unknowns)}`);
      samples.push((user + system) / 1000);
    }
    const durationMs = getPercentile(samples.slice(5), 0.5);
    const goal = { text: `at most ${BUDGET_MS} ms`, met: durationMs <= BUDGET_MS };
    return [{ label: "A 2,000-line Python script with ten local imports, warm, CPU time", durationMs, goal }];
  });
}

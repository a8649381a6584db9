import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { checkCommand } from "cc-safety-net/api";
import { withTestEnvironment } from "../harness/index.ts";
import type * as Library from "../src/index.ts";
import { type BenchmarkRow, createRatioRow, getPercentile, measureDuration, measureMedians } from "./statistics.ts";
import { WORST_CASES } from "./worst-cases.ts";

interface Sample {
  command: string;
  shell?: Library.Shell;
}

const MAX_SAMPLES = 3000;

function readSamples(path: string): Sample[] {
  const lines = readFileSync(path, "utf8")
    .split("\n")
    .filter((line) => line.trim());
  const stride = Math.ceil(lines.length / MAX_SAMPLES);
  return lines.filter((_, index) => index % stride === 0).map((line) => JSON.parse(line));
}

/** Times a second pass over `samples`, after the JIT has warmed up. */
function measureWarmTimes(samples: readonly Sample[], operation: (sample: Sample) => unknown): number[] {
  const passCount = Math.ceil(1000 / samples.length);
  const repeated = Array.from({ length: passCount }, () => samples).flat();
  repeated.forEach(operation);
  return repeated.map((sample) => measureDuration(() => operation(sample)));
}

/** The commands are only analysed, by us and by the peer. Nothing runs them. */
export async function measureAnalysis(corpus: string): Promise<BenchmarkRow[]> {
  const { explain, renderReport }: typeof Library = await import(pathToFileURL(resolve("dist/index.js")).href);
  return withTestEnvironment({}, async ({ workspace: cwd, home }) => {
    const analyseAndRender = ({ command, shell }: Sample): string =>
      renderReport(explain(command, { cwd, home, shell }), { format: "box", columns: 80 });
    const samples = readSamples(corpus).filter(({ shell }) => shell !== "powershell");
    const powerShell = readSamples("fixtures/rated/cases.jsonl").filter(({ shell }) => shell === "powershell");
    const [ourTimes, peerTimes] = [
      measureWarmTimes(samples, analyseAndRender),
      measureWarmTimes(samples, ({ command }) => checkCommand({ command, cwd })),
    ];
    const createScript = (bytes: number): Sample => {
      const lines = Array.from(
        { length: bytes / 50 },
        (_, line) => `grep -c word src/file${String(line).padStart(6, "0")}.txt >> out/counts.txt`,
      );
      return { command: lines.join("\n") };
    };
    const [small, large] = [createScript(1e5), createScript(1e6)];
    const sizes = await measureMedians(5, {
      small: () => measureDuration(() => analyseAndRender(small)),
      large: () => measureDuration(() => analyseAndRender(large)),
    });
    const comparePercentile = (name: string, fraction: number, limit: number): BenchmarkRow =>
      createRatioRow(
        `Analysis and rendering, warm, ${name}`,
        getPercentile(ourTimes, fraction),
        ["cc-safety-net", getPercentile(peerTimes, fraction)],
        limit,
      );
    return [
      comparePercentile("median", 0.5, 0.12),
      comparePercentile("p99", 0.99, 0.25),
      ...Object.entries(WORST_CASES).map(([name, sample]) => ({
        label: `Worst case under 1 kB: ${name}`,
        durationMs: measureDuration(() => analyseAndRender(sample)),
      })),
      {
        label: "The same for PowerShell, median",
        durationMs: getPercentile(measureWarmTimes(powerShell, analyseAndRender), 0.5),
      },
      {
        label: "The same for a 1 MB script of 20,000 commands",
        durationMs: sizes.large,
        baseline: ["100 kB", sizes.small],
      },
    ];
  });
}

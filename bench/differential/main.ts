// Tests reports against real executions. In a bubblewrap sandbox, each worker:
// 1. generates a fixture and a command from the grammars;
// 2. analyses the command, with probes;
// 3. runs it if the report is low or has a measurement, and compares file system snapshots;
// 4. checks the rating and the measurements against the changes, then restores the fixture.

import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { parseIntegerOption } from "../options.ts";
import { type DifferentialResult, runCases } from "./run.ts";

const { values } = parseArgs({
  options: {
    count: { type: "string", default: "20000" },
    seed: { type: "string", default: "1" },
    start: { type: "string", default: "0" },
    jobs: { type: "string", default: "1" },
    analyser: { type: "string", default: "." },
    command: { type: "string" },
    "print-fixtures": { type: "boolean" },
  },
});
const count = parseIntegerOption("count", values.count, 1);
const seed = parseIntegerOption("seed", values.seed);
const start = parseIntegerOption("start", values.start, 0);
const jobs = parseIntegerOption("jobs", values.jobs, 1);

function printCounts(title: string, keys: readonly string[]): void {
  const groups = [...Map.groupBy(keys, (key) => key)].sort(([, first], [, second]) => second.length - first.length);
  console.log(`${title}: ${keys.length}${groups.map(([key, { length }]) => `, ${key} ${length}`).join("")}`);
}

const results: DifferentialResult[] = [];

async function runShard(shardIndex: number): Promise<void> {
  const [first = 0, end = 0] = [shardIndex, shardIndex + 1].map((index) => Math.floor((count * index) / jobs));
  const { analyser, command, "print-fixtures": printFixtures } = values;
  const options = {
    seed,
    start: start + first,
    count: end - first,
    analyserRoot: resolve(analyser),
    command,
    printFixtures,
  };
  for await (const result of runCases(options)) {
    results.push(result);
    for (const { kind, detail } of result.violations) {
      console.log(`${kind} | ${result.index} ${result.shell} | ${JSON.stringify(result.command)} | ${detail}`);
    }
  }
}

await Promise.all(Array.from({ length: jobs }, (_unused, shardIndex) => runShard(shardIndex)));

const faultyCount = results.filter(({ violations }) => violations.length > 0).length;
const distinctCount = new Set(results.map(({ command }) => command)).size;
console.log(`Seed ${seed}: ${results.length} commands, ${distinctCount} distinct, ${faultyCount} with a violation`);
printCounts(
  "Ratings",
  results.map(({ risk }) => risk),
);
printCounts(
  "Executions",
  results.map(({ outcome }) => outcome),
);
printCounts(
  "Low",
  results.flatMap(({ risk, outcome }) => (risk === "low" ? [outcome] : [])),
);
printCounts(
  "Measured sentences",
  results.flatMap(({ claims }) => claims.map((key) => key.replace(/^\w+:|\..*/g, ""))),
);
printCounts(
  "Violations",
  results.flatMap(({ violations }) => violations.map(({ kind }) => kind)),
);
if (faultyCount > 0) process.exitCode = 1;

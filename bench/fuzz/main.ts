// Fuzzes the analyser and the report. No input is executed.
// 1. Generate a seeded batch of inputs.
// 2. Analyse each, and render its report in one locale and format.
// 3. Check the invariants in check.ts, and print the inputs that violate one.

import { parseArgs } from "node:util";
import { toPrintableJson } from "../../src/report/index.ts";
import { parseIntegerOption } from "../options.ts";
import { runFuzzer } from "./run.ts";

const MAX_PRINTED_PER_FAULT = 10;
const PROGRESS_STEP = 50_000;

const { values } = parseArgs({
  options: { count: { type: "string", default: "1000000" }, seed: { type: "string", default: "1" } },
});
const count = parseIntegerOption("count", values.count, 1);
const seed = parseIntegerOption("seed", values.seed);

const faultCounts = new Map<string, number>();
let failureCount = 0;
for await (const { completedCount, failures } of runFuzzer(count, seed)) {
  for (const failure of failures) {
    const previousCount = faultCounts.get(failure.fault) ?? 0;
    faultCounts.set(failure.fault, previousCount + 1);
    if (previousCount < MAX_PRINTED_PER_FAULT) console.log(toPrintableJson(failure));
  }
  failureCount += failures.length;
  if (completedCount % PROGRESS_STEP === 0 || completedCount === count) {
    const { user, system } = process.cpuUsage();
    console.log(
      `Seed ${seed}: ${completedCount} inputs, ${failureCount} failures, ${Math.round((user + system) / 1e6)} s of CPU.`,
    );
  }
}
if (failureCount > 0) process.exitCode = 1;

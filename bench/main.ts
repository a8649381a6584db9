import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { measureAnalysis } from "./analysis.ts";
import { measureInbox } from "./inbox.ts";
import { measureIsolation } from "./isolation.ts";
import { selectNames } from "./options.ts";
import { measurePromptDelay } from "./prompt-delay.ts";
import { measureSaves } from "./saves.ts";
import { measureScripts } from "./scripts.ts";
import { measureSnapshots } from "./snapshots.ts";
import { measureCodexStartUp, measureCommandStartUp } from "./start-up.ts";
import { type BenchmarkRow, formatRow } from "./statistics.ts";
import { measureStreaming } from "./streaming.ts";

const { values, positionals } = parseArgs({
  options: { corpus: { type: "string", default: "fixtures/rated/cases.jsonl" } },
  allowPositionals: true,
});

const BENCHMARKS = new Map<string, () => Promise<BenchmarkRow[]>>([
  ["delay", measurePromptDelay],
  ["commands", () => measureCommandStartUp(40)],
  ["start-up", () => measureCodexStartUp(11)],
  ["saves", () => measureSaves(101)],
  ["streaming", () => measureStreaming(3)],
  ["isolation", () => measureIsolation(3)],
  ["snapshots", measureSnapshots],
  ["inbox", () => measureInbox(11)],
  ["scripts", measureScripts],
  ["analysis", () => measureAnalysis(values.corpus)],
]);

const selected = selectNames(positionals, [...BENCHMARKS.keys()]);

console.log(`Node ${process.versions.node}, ${availableParallelism()} cores, ${cpus()[0]?.model}\n`);
console.log("| Work | Ours | Against | Ratio | Goal |\n| --- | --- | --- | --- | --- |");
for (const [name, measure] of BENCHMARKS) {
  if (selected.includes(name)) console.log((await measure()).map(formatRow).join("\n"));
}

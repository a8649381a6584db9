import { writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { type Reporter, startVitest } from "vitest/node";
import { resolvePackageFile } from "../package-files.ts";
import { getCaseId, type TestCase } from "../scenario/test-case.ts";
import type { ConformOptions } from "./options.ts";
import type { CaseResult } from "./result.ts";
import type { WorkerJob } from "./worker.ts";

/** A case spends much of its time waiting for Codex, so each worker runs several concurrently. */
const CASES_PER_WORKER = 3;
/** Shards on different machines must partition the cases identically, whatever their core count. */
const FILES_PER_SHARD = 4;

/** vitest spreads files over workers and shards, so the cases are distributed over small generated files. */
function writeTestFiles(directory: string, cases: TestCase[], fileCount: number, shared: Omit<WorkerJob, "ids">): void {
  const ids = cases.toSorted((first, second) => Number(second.isSlow ?? 0) - Number(first.isSlow ?? 0)).map(getCaseId);
  const worker = JSON.stringify(pathToFileURL(resolvePackageFile("dist/conformance-worker.mjs")).href);
  for (let fileIndex = 0; fileIndex < fileCount; fileIndex++) {
    const part: WorkerJob = { ...shared, ids: ids.filter((_, index) => index % fileCount === fileIndex) };
    const source = `import { register } from ${worker};\nregister(test, ${JSON.stringify(part)});\n`;
    writeFileSync(join(directory, `part-${fileIndex + 1}.test.mjs`), source);
  }
}

/** Runs the cases in `directory`, which also holds their test environments, and reports each result as it comes. */
export async function runOnVitest(
  directory: string,
  cases: TestCase[],
  shared: Omit<WorkerJob, "ids">,
  { jobs, shard, bail, junit }: ConformOptions,
  onResult: (result: CaseResult) => void,
): Promise<void> {
  const concurrency = jobs ?? availableParallelism() * CASES_PER_WORKER;
  const workerCount = Math.min(Math.ceil(concurrency / CASES_PER_WORKER), Math.ceil(cases.length / CASES_PER_WORKER));
  writeTestFiles(directory, cases, shard ? shard.count * FILES_PER_SHARD : workerCount, shared);
  const suiteErrors: string[] = [];
  const reporter: Reporter = {
    onTestCaseResult(test) {
      const { result } = test.meta();
      if (result) onResult(result);
    },
    onTestRunEnd(modules, unhandled) {
      const errors = [...modules.flatMap((module) => module.errors()), ...unhandled];
      for (const error of errors) suiteErrors.push(error.stack || error.message);
    },
  };
  const vitest = await startVitest("test", [], {
    ...{ root: directory, config: false, watch: false, cache: false, globals: true, passWithNoTests: true },
    include: ["part-*.test.mjs"],
    server: { deps: { external: [/conformance-worker\.mjs$/] } },
    pool: "forks",
    maxWorkers: workerCount,
    maxConcurrency: Math.min(concurrency, CASES_PER_WORKER),
    // Every wait inside a case has its own timeout, with a more specific message.
    testTimeout: 0,
    bail: bail ? 1 : 0,
    shard: shard && `${shard.index}/${shard.count}`,
    reporters: junit ? [reporter, ["junit", { outputFile: junit, suiteName: "Codex conformance" }]] : [reporter],
  });
  await vitest.close();
  if (suiteErrors.length > 0) throw new Error(`the suite itself failed:\n${suiteErrors.join("\n")}`);
}

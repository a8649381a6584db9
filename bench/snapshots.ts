import { execFileSync } from "node:child_process";
import { randomBytes, randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { AppServer, createEscalatedCommand, TestEnvironment } from "../harness/index.ts";
import { getStoreDirectory } from "../src/snapshots/store.ts";
import { TestWorkspace } from "../src/snapshots/test-workspace.ts";
import { takeSnapshotInWorker } from "../src/snapshots/worker-client.ts";
import { PATCHED } from "./executables.ts";
import { type BenchmarkRow, createRatioRow, measureMedians } from "./statistics.ts";

const FILE_BYTES = 20_000;
const MAX_EXTRA_MS = 50;
/** For ten times the size, with a fifth for noise. */
const MAX_GROWTH_FACTOR = 12;

/** Flushes the file system first, so that `work` does not wait for what an earlier measurement wrote. */
async function measureAfterSync(work: () => unknown): Promise<number> {
  execFileSync("sync");
  const start = performance.now();
  await work();
  return performance.now() - start;
}

async function measureTree(workspace: TestWorkspace, fileCount: number, rounds: number): Promise<BenchmarkRow> {
  const directory = `data-${fileCount}`;
  const content = randomBytes(FILE_BYTES);
  for (let index = 0; index < fileCount; index++) workspace.writeFile(`${directory}/${index % 20}/${index}`, content);
  const request = (await workspace.assessCommand(`rm -r ${directory}`)).plan?.request;
  if (!request) throw new Error(`rm -r ${directory} has no recovery request`);
  const medians = await measureMedians(rounds, {
    snapshot: () =>
      measureAfterSync(() =>
        takeSnapshotInWorker(request, { id: randomUUID(), workspace: workspace.path, description: "" }),
      ),
    copy: () =>
      measureAfterSync(() =>
        execFileSync("cp", ["-a", join(workspace.path, directory), join(workspace.home, randomUUID())]),
      ),
  });
  const label = `A snapshot of ${fileCount.toLocaleString("en")} files, ${(fileCount * FILE_BYTES) / 1e6} MB`;
  return { label, durationMs: medians.snapshot, baseline: ["`cp -a`", medians.copy] };
}

/** Returns a measurement from the model's call, through the approval, to the end of the turn. */
async function startApprovals(environment: TestEnvironment): Promise<(round: number) => Promise<number>> {
  const server = await AppServer.start(environment, PATCHED);
  server.onPrompt = () => "accept";
  const threadId = await server.startThread();
  return async (round) => {
    let calledAt = Number.NaN;
    const { prompt } = environment.model.addScript([
      () => {
        calledAt = performance.now();
        return createEscalatedCommand(`echo ${round} >> notes.txt && cp notes.txt copy-${round}.txt`);
      },
    ]);
    await server.runTurn(threadId, prompt);
    const durationMs = performance.now() - calledAt;
    if (!environment.exists(`copy-${round}.txt`)) throw new Error(`The command did not run:\n${environment.trace}`);
    return durationMs;
  };
}

async function measureLosslessApproval(rounds: number): Promise<BenchmarkRow> {
  const enabled = await TestEnvironment.create({ settings: { snapshots: true } });
  const disabled = await TestEnvironment.create({ settings: { snapshots: false } });
  try {
    const medians = await measureMedians(rounds, {
      enabled: await startApprovals(enabled),
      disabled: await startApprovals(disabled),
    });
    if (existsSync(getStoreDirectory(enabled.codexHome))) throw new Error("A lossless command took a snapshot.");
    const label = "An approved command that loses nothing, to the end of the turn";
    return createRatioRow(label, medians.enabled, ["`snapshots = false`", medians.disabled], 1.05);
  } finally {
    await Promise.all([enabled.dispose(), disabled.dispose()]);
  }
}

export async function measureSnapshots(): Promise<BenchmarkRow[]> {
  const losslessRow = await measureLosslessApproval(41);
  using workspace = new TestWorkspace();
  const small = await measureTree(workspace, 1000, 9);
  const large = await measureTree(workspace, 10_000, 3);
  const extraMs = small.durationMs - (small.baseline?.[1] ?? 0);
  const growthFactor = large.durationMs / small.durationMs;
  return [
    { ...small, goal: { text: `at most ${MAX_EXTRA_MS} ms more`, met: extraMs <= MAX_EXTRA_MS } },
    { ...large, goal: { text: `at most ${MAX_GROWTH_FACTOR} times as long`, met: growthFactor <= MAX_GROWTH_FACTOR } },
    losslessRow,
  ];
}

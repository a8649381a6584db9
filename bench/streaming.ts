import {
  AppServer,
  createMessage,
  createSandboxedCommand,
  type ModelItem,
  runExec,
  type TestEnvironment,
  withTestEnvironment,
} from "../harness/index.ts";
import { PATCHED, STOCK } from "./executables.ts";
import { type BenchmarkRow, createRatioRow, measureMedians } from "./statistics.ts";

const WORKLOADS: Record<string, () => ModelItem> = {
  "100,000 deltas": () =>
    createMessage(Array.from({ length: 100_000 }, (_, index) => (index % 12 ? "word " : "line\n"))),
  "50 MB of output": () =>
    createSandboxedCommand("sleep 0.2; yes 'a line of output' | head -c 50000000", { yield_time_ms: 30_000 }),
};

async function timeAppServerTurn(environment: TestEnvironment, codex: string, item: ModelItem): Promise<number> {
  const server = await AppServer.start(environment, codex);
  const thread = await server.startThread();
  const start = performance.now();
  await server.runTurn(thread, environment.model.addScript([item]).prompt);
  const ms = performance.now() - start;
  await server.stop();
  return ms;
}

async function timeExecTurn(environment: TestEnvironment, codex: string, item: ModelItem): Promise<number> {
  let start = Number.NaN;
  const createReply = (): ModelItem => {
    start = performance.now();
    return item;
  };
  const { code, stderr } = await runExec(environment, codex, [environment.model.addScript([createReply]).prompt]);
  if (code !== 0) throw new Error(stderr.slice(-2000));
  return performance.now() - start;
}

export function measureStreaming(rounds: number): Promise<BenchmarkRow[]> {
  return withTestEnvironment({}, async (environment) => {
    const rows: BenchmarkRow[] = [];
    for (const [workload, item] of Object.entries(WORKLOADS)) {
      for (const [surface, timeTurn] of Object.entries({ "app-server": timeAppServerTurn, "`exec`": timeExecTurn })) {
        const ms = await measureMedians(rounds, {
          stock: () => timeTurn(environment, STOCK, item()),
          patched: () => timeTurn(environment, PATCHED, item()),
        });
        rows.push(createRatioRow(`A turn with ${workload}, ${surface}`, ms.patched, ["stock", ms.stock], 1.1));
      }
    }
    return rows;
  });
}

import { once } from "node:events";
import { AppServer, type TestEnvironment, withTestEnvironment } from "../harness/index.ts";
import { PATCHED, STOCK } from "./executables.ts";
import { type BenchmarkRow, measureMedians } from "./statistics.ts";

let requestCount = 0;

/** Waits on the pipe, as the polling of `request` takes longer than a save. */
async function timeSave(server: AppServer): Promise<number> {
  const id = `save-${requestCount++}`;
  const start = performance.now();
  server.send({ id, method: "config/value/write", params: { keyPath: "model", value: id, mergeStrategy: "replace" } });
  const findReply = () => server.messages.findLast((message) => message.id === id);
  while (!findReply()) await once(server.child.stdout, "data");
  const elapsedMs = performance.now() - start;
  if (!findReply()?.result) throw new Error(`The save failed: ${findReply()?.error?.message}`);
  return elapsedMs;
}

async function timeFirstSave(environment: TestEnvironment, codex: string): Promise<number> {
  const server = await AppServer.start(environment, codex);
  await server.startThread();
  const elapsedMs = await timeSave(server);
  await server.stop();
  return elapsedMs;
}

export function measureSaves(rounds: number): Promise<BenchmarkRow[]> {
  return withTestEnvironment({}, (plainEnvironment) =>
    withTestEnvironment({ reviewer: true }, async (commandEnvironment) => {
      const first = await measureMedians(5, {
        stock: () => timeFirstSave(plainEnvironment, STOCK),
        command: () => timeFirstSave(commandEnvironment, PATCHED),
      });
      const stock = await AppServer.start(plainEnvironment, STOCK);
      const plain = await AppServer.start(plainEnvironment, PATCHED);
      const command = await AppServer.start(commandEnvironment, PATCHED);
      const later = await measureMedians(rounds, {
        stock: () => timeSave(stock),
        plain: () => timeSave(plain),
        command: () => timeSave(command),
      });
      return [
        { label: "Saving a setting", durationMs: later.plain, baseline: ["stock", later.stock] },
        { label: 'The same with `"command"`', durationMs: later.command, baseline: ["stock", later.stock] },
        {
          label: 'A session\'s first save with `"command"`',
          durationMs: first.command,
          baseline: ["stock", first.stock],
        },
      ];
    }),
  );
}

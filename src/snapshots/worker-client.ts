import { once } from "node:events";
import { join } from "node:path";
import type { Worker } from "node:worker_threads";
import type { RecoveryRequest } from "../analysis/model/recovery.ts";
import { packageRoot } from "../platform/package-root.ts";
import type { SnapshotJob } from "./snapshot.worker.ts";
import type { SnapshotLabel } from "./write-snapshot.ts";

/** A process has only one: the store's lock does not exclude two threads of the same process. */
let sharedWorker: Worker | undefined;

/** Call this early, so that the worker starts while the approval is pending. */
export function startSnapshotWorker(): Worker {
  if (sharedWorker) return sharedWorker;
  const { Worker } = process.getBuiltinModule("node:worker_threads");
  sharedWorker = new Worker(join(packageRoot, "dist", "snapshot.worker.mjs"), { execArgv: [] });
  // `takeSnapshotInWorker` reports the exit that follows an error.
  sharedWorker
    .on("error", () => {})
    .once("exit", () => (sharedWorker = undefined))
    .unref();
  return sharedWorker;
}

export function pruneInWorker(storeDirectory: string): void {
  startSnapshotWorker().postMessage({ storeDirectory } satisfies SnapshotJob);
}

/** Like `takeSnapshot`, off the calling thread's event loop. */
export async function takeSnapshotInWorker(request: RecoveryRequest, label: SnapshotLabel): Promise<void> {
  const { port1, port2 } = new (process.getBuiltinModule("node:worker_threads").MessageChannel)();
  const job: SnapshotJob = { storeDirectory: request.storeDirectory, snapshot: { request, label, port: port2 } };
  startSnapshotWorker().postMessage(job, [port2]);
  const [failure] = await Promise.race([
    once(port1, "message"),
    once(port1, "close").then(() => ["the snapshot worker has exited"]),
  ]);
  port1.close();
  if (failure !== null) throw new Error(failure);
}

import { type MessagePort, parentPort } from "node:worker_threads";
import type { RecoveryRequest } from "../analysis/model/recovery.ts";
import { lockStore, pruneStore } from "./store.ts";
import { takeSnapshot } from "./take-snapshot.ts";
import type { SnapshotLabel } from "./write-snapshot.ts";

/** Every job prunes the store. One with a `snapshot` first takes it, and sends an error message or null to `port`. */
export interface SnapshotJob {
  storeDirectory: string;
  snapshot?: { request: RecoveryRequest; label: SnapshotLabel; port: MessagePort };
}

async function runJob({ storeDirectory, snapshot }: SnapshotJob): Promise<void> {
  if (snapshot) {
    const { request, label, port } = snapshot;
    port.postMessage(
      await takeSnapshot(request, label).then(
        () => null,
        (error: Error) => error.message,
      ),
    );
  }
  using _lock = await lockStore(storeDirectory);
  pruneStore(storeDirectory);
}

// A failure to prune is retried by the next job.
parentPort?.on("message", (job: SnapshotJob) => void runJob(job).catch(() => {}));

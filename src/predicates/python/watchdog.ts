import { Worker } from "node:worker_threads";

const WATCHDOG_SOURCE = `
const { workerData: { busy, parent, hardMs, hardBytes } } = require("node:worker_threads");
for (;;) {
  Atomics.wait(busy, 0, 0);
  const job = Atomics.load(busy, 0);
  const deadline = performance.now() + hardMs;
  while (job !== 0 && Atomics.wait(busy, 0, job, 5) === "timed-out") {
    if (process.ppid !== parent || performance.now() > deadline || process.memoryUsage.rss() > hardBytes) {
      process.kill(process.pid, "SIGKILL");
    }
  }
}`;

/**
 * Returns a function that runs `work` while a watchdog thread monitors it. That thread kills the process when
 * `hardMs` or `hardBytes` is exceeded or the parent exits, which a blocked main thread could not detect.
 */
export function startWatchdog(limits: {
  hardMs: number;
  hardBytes: number;
}): <Result>(work: () => Promise<Result>) => Promise<Result> {
  const busy = new Int32Array(new SharedArrayBuffer(4));
  new Worker(WATCHDOG_SOURCE, {
    eval: true,
    execArgv: [],
    workerData: { ...limits, busy, parent: process.ppid },
  }).unref();
  let jobCount = 0;
  const setActiveJob = (job: number): void => {
    Atomics.store(busy, 0, job);
    Atomics.notify(busy, 0);
  };
  return async (work) => {
    setActiveJob(++jobCount);
    try {
      return await work();
    } finally {
      setActiveJob(0);
    }
  };
}

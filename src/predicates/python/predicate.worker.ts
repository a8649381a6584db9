import { evaluateJob } from "./evaluate.ts";
import { type EvaluationJob, LIMITS, type WorkerMessage } from "./messages.ts";
import { startWatchdog } from "./watchdog.ts";

function sendMessage(message: WorkerMessage): void {
  process.send?.(message);
}

try {
  const runWithWatchdog = startWatchdog(LIMITS);
  // The WebAssembly build, because the native one needs glibc 2.38, which Debian 12 and Ubuntu 22.04 lack.
  const { Monty } = await import("@pydantic/monty/wasm");
  const pool = await Monty.create({ maxProcesses: 1 });
  // WebAssembly is compiled on first use, which must not count against the first predicate's time limit.
  await using session = await pool.checkout();
  await session.feedRun(
    'def check(words):\n    return all([any([w[:1] == "a"]) for w in words])\ncheck("a b".split(" "))',
  );
  // The channel to the parent is all that keeps this process alive.
  process.on("message", async (job: EvaluationJob) => sendMessage(await runWithWatchdog(() => evaluateJob(pool, job))));
  sendMessage({ ready: true });
} catch (error) {
  sendMessage({ loadError: (error as Error).message });
}

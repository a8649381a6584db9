import type { ChildProcess } from "node:child_process";
import { constants } from "node:os";

export interface ProcessExit {
  code: number | null;
  signal: NodeJS.Signals | null;
}

export const TERMINATION_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** As the stock launcher does. Windows itself gives Ctrl-C to every process of the console. */
export function forwardSignals(
  child: ChildProcess,
  translateSignal = (signal: NodeJS.Signals): NodeJS.Signals => signal,
): void {
  for (const signal of TERMINATION_SIGNALS) {
    process.on(
      signal,
      () => (process.platform === "win32" && signal === "SIGINT") || child.kill(translateSignal(signal)),
    );
  }
}

/** Exits with the child's exit code, or by its signal. */
export function exitWithStatus({ code, signal }: ProcessExit): never {
  if (!signal) process.exit(code ?? 1);
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
  process.exit(128 + constants.signals[signal]);
}

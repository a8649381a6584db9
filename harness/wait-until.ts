import { setTimeout } from "node:timers/promises";

/** Only a broken build ever waits this long, so it can be generous enough for a loaded machine. */
export const TIMEOUT_MS = 60_000;
const POLL_MS = 10;

export interface WaitOptions {
  timeoutMs?: number;
  /** Returns why the condition can no longer become true, which ends the wait at once. */
  getAbortReason?: () => string | undefined;
}

/** Resolves with the first truthy value of `condition`. `description` completes "waiting for ...". */
export async function waitUntil<T>(
  description: string,
  condition: () => T | false | null | undefined,
  { timeoutMs = TIMEOUT_MS, getAbortReason }: WaitOptions = {},
): Promise<T> {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const value = condition();
    if (value) return value;
    const reason = getAbortReason?.() ?? (performance.now() > deadline ? `${timeoutMs} ms passed` : undefined);
    if (reason) throw new Error(`While waiting for ${description}: ${reason}`);
    await setTimeout(POLL_MS);
  }
}

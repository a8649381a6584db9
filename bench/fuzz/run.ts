import { runInNewContext } from "node:vm";
import * as fc from "fast-check";
import { findFault } from "./check.ts";
import { type FuzzInput, generateInputs } from "./inputs.ts";

export interface FuzzFailure {
  fault: string;
  input: FuzzInput;
}

const BATCH_SIZE = 1000;
/** A batch takes under a second, so this is a hang even on a busy machine. */
const BATCH_TIMEOUT_MS = 120_000;

/** Yields the failures of each batch. The inputs are only analysed: nothing runs them. */
export async function* runFuzzer(
  count: number,
  seed: number,
): AsyncGenerator<{ completedCount: number; failures: FuzzFailure[] }> {
  const arbitrary = generateInputs();
  for (let start = 0; start < count; start += BATCH_SIZE) {
    const batch = await fc.sample(arbitrary, {
      seed: seed * 1_000_003 + start,
      numRuns: Math.min(BATCH_SIZE, count - start),
    });
    const failures: FuzzFailure[] = [];
    let nextIndex = 0;
    const checkBatch = (): void => {
      for (; nextIndex < batch.length; nextIndex++) {
        const fault = findFault(batch[nextIndex] as FuzzInput, start + nextIndex);
        if (fault) failures.push({ fault, input: batch[nextIndex] as FuzzInput });
      }
    };
    while (nextIndex < batch.length) {
      try {
        // Only this timeout can stop code that never yields.
        runInNewContext("checkBatch()", { checkBatch }, { timeout: BATCH_TIMEOUT_MS });
      } catch (error) {
        failures.push({ fault: String(error), input: batch[nextIndex++] as FuzzInput });
      }
    }
    yield { completedCount: start + batch.length, failures };
  }
}

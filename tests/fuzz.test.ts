import { expect, test } from "vitest";
import { runFuzzer } from "../bench/fuzz/run.ts";

test("generated inputs break neither the analysis nor a report", async () => {
  const batches = await Array.fromAsync(runFuzzer(2000, 1));
  expect(batches.at(-1).completedCount).toBe(2000);
  expect(batches.flatMap(({ failures }) => failures)).toEqual([]);
});

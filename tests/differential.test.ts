import { expect, test } from "vitest";
import { runCases } from "../bench/differential/run.ts";

const CASE_COUNT = 600;

test("no report is contradicted by what its command then does", { timeout: 300_000 }, async () => {
  const results = await Array.fromAsync(runCases({ seed: 1, start: 0, count: CASE_COUNT }));
  expect(results.filter(({ violations }) => violations.length > 0)).toEqual([]);
  // An analyser that rated nothing low and measured nothing would have no violation either.
  const succeeded = results.filter(({ outcome }) => outcome === "succeeded");
  expect(succeeded.filter(({ risk }) => risk === "low").length).toBeGreaterThan(CASE_COUNT / 4);
  expect(succeeded.filter(({ claims }) => claims.length > 0).length).toBeGreaterThan(CASE_COUNT / 5);
});

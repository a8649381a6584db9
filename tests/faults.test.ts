import { expect, test } from "vitest";
import { planKillTests, runKillTest } from "../bench/faults/kills.ts";
import { runBackpressureTest, runConcurrencyTest, runSoakTest } from "../bench/faults/load.ts";

test("approvals leak no descriptor and no process", async () => {
  const [, early, ...later] = await runSoakTest(100);
  // A log write or a probe may be under way when a sample is taken, so the lowest one counts.
  expect(Math.min(...later.slice(-3).map(({ descriptorCount: descriptors }) => descriptors))).toBeLessThanOrEqual(
    early.descriptorCount,
  );
  expect(Math.min(...later.slice(-3).map(({ childCount: children }) => children))).toBeLessThanOrEqual(3);
  expect(later.at(-1).residentMb - early.residentMb).toBeLessThan(50);
});

test("with many threads at once, each decision reaches its own request", async () => {
  await expect(runConcurrencyTest(12)).resolves.toBeUndefined();
});

test("a client that stops reading does not grow the gate, and loses nothing", async () => {
  const [before, stalled] = await runBackpressureTest(10);
  expect(stalled.residentMb - before.residentMb).toBeLessThan(10);
});

test.each(await planKillTests(10, 1))(
  "killing the $target of $surface runs nothing unapproved, and loses and orphans nothing",
  async (killTest) => {
    await expect(runKillTest(killTest)).resolves.toBeUndefined();
  },
);

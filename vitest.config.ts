import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

/** These replace a module, which needs Vite's loader and a worker of their own. */
const MOCKING_TESTS = ["src/analysis/spec/manual-example.test.ts", "src/snapshots/faults.test.ts"];
/** Node loads the sources once for each worker, instead of Vite for each file. */
const SHARED_WORKERS = { isolate: false, experimental: { viteModuleRunner: false } };

export default defineConfig({
  test: {
    globalSetup: "tests/global-setup.ts",
    // Much of a worker's time goes to waiting for Codex. A percentage would be capped at the number of cores.
    maxWorkers: availableParallelism() + 1,
    coverage: { include: ["src/**/*.ts"], reporter: ["text-summary", "html"], reportsDirectory: "results/coverage" },
    testTimeout: 60_000,
    hookTimeout: 60_000,
    // Projects start in the order of their names, which puts the longest files first.
    projects: [
      { test: { name: "conformance", include: ["{conformance,harness}/**/*.test.ts"], ...SHARED_WORKERS } },
      { test: { name: "end-to-end", include: ["tests/**/*.test.ts"], ...SHARED_WORKERS } },
      { test: { name: "mocking", include: MOCKING_TESTS } },
      { test: { name: "unit", include: ["{src,scripts}/**/*.test.ts"], exclude: MOCKING_TESTS, ...SHARED_WORKERS } },
    ],
  },
});

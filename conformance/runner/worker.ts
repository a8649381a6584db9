import type { TestAPI } from "vitest";
import { TestEnvironment } from "../../harness/index.ts";
import { Mismatch } from "../assertions/mismatch.ts";
import { getCaseId, type TestCase, type TestContext, type TestTarget } from "../scenario/test-case.ts";
import { loadCases } from "./catalogue.ts";
import { classifyResult, type KnownFailure } from "./known-failures.ts";
import { type CaseFailure, type CaseResult, isFailure } from "./result.ts";

declare module "vitest" {
  interface TaskMeta {
    result?: CaseResult;
  }
}

/** What one test file runs. */
export interface WorkerJob {
  target: TestTarget;
  fixtures: string | undefined;
  knownFailures: KnownFailure[];
  /** Why the build does not start with a reviewer program. The cases that need one fail without running. */
  reviewerError: string | undefined;
  ids: string[];
}

/** Test contexts whose Codex is still running, for the next case with the same key. */
const idleContexts: { key: string; testContext: TestContext }[] = [];

async function acquireTestContext({ shareKey }: TestCase, target: TestTarget): Promise<TestContext> {
  const index = idleContexts.findIndex(({ key }) => key === shareKey);
  const [shared] = index < 0 ? [] : idleContexts.splice(index, 1);
  shared?.testContext.environment.reset();
  return shared?.testContext ?? { target, environment: await TestEnvironment.create() };
}

async function runCase(testCase: TestCase, target: TestTarget): Promise<CaseFailure | undefined> {
  const testContext = await acquireTestContext(testCase, target);
  const failure = await testCase.run(testContext).then(
    () => undefined,
    (error: Error): CaseFailure => {
      const values = error instanceof Mismatch ? { expected: error.expected, actual: error.actual } : {};
      return {
        message: error.message,
        ...values,
        trace: String(testContext.environment.trace),
        screen: testContext.getScreen?.(),
      };
    },
  );
  if (testCase.shareKey && !failure) idleContexts.push({ key: testCase.shareKey, testContext });
  else await testContext.environment.dispose();
  return failure;
}

/** Called by each generated test file, which passes in vitest's `testCase`. */
export function register(define: TestAPI, { target, fixtures, knownFailures, reviewerError, ids }: WorkerJob): void {
  const cases = new Map(loadCases(fixtures).map((testCase) => [getCaseId(testCase), testCase]));
  define.afterAll(() =>
    Promise.all(idleContexts.splice(0).map(({ testContext }) => testContext.environment.dispose())),
  );
  for (const testCase of ids.flatMap((id) => cases.get(id) ?? [])) {
    const { about, surface, requirements } = testCase;
    define.concurrent(`${getCaseId(testCase)} [${requirements.join(" ")}]`, async ({ task, skip }) => {
      const startMs = performance.now();
      const failure =
        reviewerError && testCase.usesReviewer
          ? { message: reviewerError }
          : await runCase(testCase, target).catch((error: Error) => ({
              message: `The harness failed: ${error.message}`,
            }));
      const duration = Math.round(performance.now() - startMs);
      const result = {
        id: getCaseId(testCase),
        about,
        surface,
        requirements,
        duration_ms: duration,
        steps: failure && testCase.formatSteps?.(),
        ...classifyResult(testCase, failure, knownFailures),
      };
      task.meta.result = result;
      if (result.outcome === "known") skip("known failure");
      if (isFailure(result)) throw Object.assign(new Error(result.failure?.message), { stack: "" });
    });
  }
}

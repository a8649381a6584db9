import { resolve } from "node:path";
import type { WorkerPool } from "@pydantic/monty/wasm";
import picomatch from "picomatch";
import { isWithinNative } from "../../platform/path-containment.ts";
import { type EvaluationJob, type EvaluationResult, LIMITS, type PythonRequest } from "./messages.ts";
import { findSubsetViolation } from "./subset.ts";

/** `runs` is Python, so that the request never has to leave the interpreter. */
const PRELUDE = `
def runs(request, *prefixes):
    expected = [p.split(" ") if isinstance(p, str) else list(p) for p in prefixes]
    return all([any([c["argv"][:len(p)] == p for p in expected]) for c in request["commands"]])
`;

function createHelpers(request: PythonRequest): Record<string, (first: unknown, second: unknown) => boolean> {
  const createMatcher = (test: (text: string, pattern: string) => boolean) => (texts: unknown, patterns: unknown) =>
    [texts].flat().every((text) => [patterns].flat().some((pattern) => test(text as string, pattern as string)));
  return {
    under: createMatcher((path, directory) =>
      isWithinNative(resolve(request.cwd, path), resolve(request.cwd, directory)),
    ),
    matches: createMatcher((text, pattern) => picomatch.isMatch(text, pattern, { dot: true, nonegate: true })),
  };
}

const SESSION_LIMITS = { maxDurationSecs: LIMITS.softSeconds, maxMemory: LIMITS.softBytes, maxRecursionDepth: 50 };

/** Each request gets a new session, so that no state and no used-up limit carries over. */
async function evaluateRequest(pool: WorkerPool, code: string, request: PythonRequest): Promise<boolean> {
  await using session = await pool.checkout({ limits: SESSION_LIMITS });
  try {
    const options = { inputs: { _request: request }, externalLookup: createHelpers(request) };
    return (await session.feedRun(`${PRELUDE}\n${code}\n\npredicate(_request) is True`, options)) === true;
  } catch (error) {
    const { name, message } = error as Error;
    if (name !== "MontyRuntimeError" || /^(Timeout|Memory|Recursion)Error/.test(message)) throw error;
    return false;
  }
}

/** Runs a predicate in this process. Only the worker, which can be killed, may use it on untrusted code. */
export async function evaluateJob(pool: WorkerPool, { code, requests }: EvaluationJob): Promise<EvaluationResult> {
  try {
    const reason = findSubsetViolation(code);
    if (reason) return { fault: reason };
    const answers: boolean[] = [];
    for (const request of requests) answers.push(await evaluateRequest(pool, code, request));
    return { answers };
  } catch (error) {
    return { fault: (error as Error).message };
  }
}

import { readFileSync } from "node:fs";
import { containsPattern } from "../assertions/patterns.ts";
import type { TestCase } from "../scenario/test-case.ts";
import { createCaseMatcher } from "./catalogue.ts";
import type { CaseFailure, CaseResult } from "./result.ts";

export interface KnownFailure {
  /** File and line. */
  source: string;
  pattern: string;
  /** Text that the failure's message must contain. Empty for any failure. */
  reason: string;
}

/** Each line is a pattern of cases, and then optionally the reason. The first line that matches a case counts. */
export function readKnownFailures(path: string): KnownFailure[] {
  return readFileSync(path, "utf8")
    .split("\n")
    .flatMap((line, index) => {
      const [pattern = "", ...words] = line
        .replace(/(^|\s)#.*/s, "")
        .trim()
        .split(/\s+/);
      return pattern ? [{ source: `${path}:${index + 1}`, pattern, reason: words.join(" ") }] : [];
    });
}

export function findUnmatchedEntries(entries: KnownFailure[], cases: TestCase[]): KnownFailure[] {
  return entries.filter(({ pattern }) => !cases.some(createCaseMatcher(pattern)));
}

export function classifyResult(
  testCase: TestCase,
  failure: CaseFailure | undefined,
  entries: KnownFailure[],
): Pick<CaseResult, "outcome" | "failure"> {
  const entry = entries.find(({ pattern }) => createCaseMatcher(pattern)(testCase));
  if (!entry) return { outcome: failure ? "failed" : "passed", failure };
  if (!failure) return { outcome: "stale", failure: { message: `It passes, but ${entry.source} lists it as failing` } };
  if (containsPattern(failure.message, entry.reason)) return { outcome: "known", failure };
  const message = `It fails for another reason than ${entry.source} gives: ${failure.message}`;
  return { outcome: "failed", failure: { ...failure, message } };
}

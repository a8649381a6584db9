import { expect, test } from "vitest";
import { classifyResult } from "./known-failures.ts";
import { countResults } from "./result.ts";

const entries = [
  { source: "known.txt:1", pattern: "report/order/first@tui", reason: "" },
  { source: "known.txt:2", pattern: "report", reason: "No report" },
];

test.each([
  ["report/risk", "No report was shown", "known", "known"],
  ["report/risk", "Codex ended", "failed", "fail"],
  ["report/risk", undefined, "stale", "fail"],
  ["report/order/first", "Codex ended", "known", "known"],
  ["reports", "No report was shown", "failed", "fail"],
  ["reviewer/denied", undefined, "passed", "pass"],
])("%s with the failure %j is %s", (name, message, outcome, status) => {
  const result = classifyResult({ name, surface: "tui" }, message && { message }, entries);
  expect([result.outcome, countResults([result]).status]).toEqual([outcome, status]);
});

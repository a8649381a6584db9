import { expect, test } from "vitest";
import { decide } from "./policy.ts";
import { parseReviewRequest } from "./read-request.ts";

const createReport = (risk, overrides = {}) => ({
  risk,
  summary: "S.",
  effects: [],
  scope: { uncertain: [] },
  analysed: true,
  ...overrides,
});
const secret = { effects: [{ kind: "secret", text: "Reads a key." }] };

test.each([
  [{}, createReport("low"), "ask"],
  [{ otherwise: "denied" }, createReport("low"), "denied"],
  [{ approveUpTo: "medium" }, createReport("medium"), "approved"],
  [{ approveUpTo: "medium" }, createReport("high"), "ask"],
  [{ approveUpTo: "critical" }, createReport("medium", { scope: { uncertain: ["?"] } }), "ask"],
  [{ approveUpTo: "critical", otherwise: "denied" }, createReport("high", { analysed: false }), "denied"],
  [{ denyFrom: "high" }, createReport("high"), "denied"],
  [{ denyFrom: "high" }, createReport("medium"), "ask"],
  [{ approveUpTo: "high", denyEffects: ["secret"] }, createReport("high", secret), "denied"],
  [{ approveUpTo: "high", denyEffects: ["deletion"] }, createReport("high", secret), "approved"],
])("%j on %j is %s", (policy, inputReport, decision) => {
  expect(decide(inputReport, policy).decision).toBe(decision);
});

test("another implementation's nulls and report are ignored; an invalid request is rejected with its field names", () => {
  const request = { tool: "shell", command: ["ls"], justification: null };
  const checked = parseReviewRequest({ version: 1, review_id: "r", retry_reason: null, request, report: "low" });
  expect(checked).toEqual({ version: 1, review_id: "r", request: { tool: "shell", command: ["ls"] } });
  expect(() => parseReviewRequest({ version: 2, review_id: "r", request: { tool: "shell" } })).toThrow(
    "version, request.command",
  );
});

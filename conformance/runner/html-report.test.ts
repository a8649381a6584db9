import { expect, test } from "vitest";
import { renderHtmlReport } from "./html-report.ts";
import { countByRequirement, countResults } from "./result.ts";
import { formatSummary } from "./terminal-report.ts";

const adversarialText = '"><script>alert(1)</script>\x1b[2J\r\u202e';
const failure = {
  message: adversarialText,
  expected: adversarialText,
  actual: adversarialText,
  trace: adversarialText,
  screen: adversarialText,
};
const cases = [
  { id: adversarialText, about: adversarialText, surface: "tui", requirements: ["REP-8"], outcome: "failed", failure },
];
const run = {
  codex: adversarialText,
  codex_version: "1",
  duration_ms: 1,
  requirements: countByRequirement(cases),
  cases,
  ...countResults(cases),
};

test("what a build printed stays text on the page and in the terminal", () => {
  expect(renderHtmlReport(run)).toContain("&#60;script&#62;");
  expect(renderHtmlReport(run)).not.toContain("<script");
  for (const hidden of ["\x1b[2J", "\r", "\u202e"])
    expect(renderHtmlReport(run) + formatSummary(run)).not.toContain(hidden);
});

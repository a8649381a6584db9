import { styleText } from "node:util";
import { groupFailures } from "./failure-causes.ts";
import type { CaseResult, ConformanceResult, ResultCounts } from "./result.ts";
import { sanitizeText } from "./sanitize.ts";

const COLOURS = { pass: "green", fail: "red", known: "yellow" } as const;
const STATUS_BY_OUTCOME = { passed: "pass", failed: "fail", stale: "fail", known: "known" } as const;
const MAX_DETAILED_FAILURES = 5;
const VALUE_LINES = 40;
const TRACE_LINES = 12;
const TRACE_COLUMNS = 200;

function formatStatus(status: ResultCounts["status"]): string {
  const word = status.toUpperCase().padEnd(5);
  return process.stdout.isTTY && process.stdout.hasColors() ? styleText(COLOURS[status], word) : word;
}

export function formatProgressLine(
  { id, outcome }: CaseResult,
  completedCount: number,
  total: number | undefined,
  cause: string,
): string {
  const count = total ? `${String(completedCount).padStart(String(total).length)}/${total}` : String(completedCount);
  return `${count} ${formatStatus(STATUS_BY_OUTCOME[outcome])} ${sanitizeText(id)}${cause && `: ${cause}`}`;
}

function formatSection(title: string, text: string | undefined, maxLines: number, columns?: number): string[] {
  if (text === undefined) return [];
  const allLines = sanitizeText(text).trimEnd().split("\n");
  const shown = allLines.slice(-maxLines).map((line) => `    ${line.slice(0, columns)}`);
  return [`  ${title}${allLines.length > maxLines ? ` (last ${maxLines} lines)` : ""}:`, ...shown];
}

/** One cause, with its first case in detail. */
function formatFailureGroup([cause, cases]: [string, CaseResult[]], index: number): string[] {
  const [{ id, about, requirements, failure, steps, rerun }] = cases as [CaseResult];
  const heading = `${cases.length} ${cases.length === 1 ? "case" : "cases"}: ${cause}`;
  if (index >= MAX_DETAILED_FAILURES) return [heading, ...formatSection("Rerun", rerun, 1), ""];
  return [
    heading,
    `${formatStatus("fail")} ${sanitizeText(id)} [${requirements.join(" ")}]`,
    `  ${sanitizeText(about)}`,
    ...formatSection("Steps", steps, Number.POSITIVE_INFINITY, TRACE_COLUMNS),
    ...formatSection("Failure", failure?.message, VALUE_LINES),
    ...formatSection("Expected", failure?.expected, VALUE_LINES),
    ...formatSection("Actual", failure?.actual, VALUE_LINES),
    ...formatSection("Wire trace", failure?.trace, TRACE_LINES, TRACE_COLUMNS),
    ...formatSection("Rerun", rerun, 1),
    "",
  ];
}

export function formatSummary(run: ConformanceResult): string {
  const failures = groupFailures(run.cases);
  const rows = run.requirements.map(({ id, status, passed, failed, known, summary }) => {
    const passRatio = `${passed}/${passed + failed + known}`;
    return `${formatStatus(status)} ${id.padEnd(6)} ${passRatio.padStart(5)}  ${summary}`;
  });
  return [
    "",
    ...failures.flatMap(formatFailureGroup),
    ...(failures.length > 0 ? ["--html FILE writes every failure with its whole trace and screen.", ""] : []),
    ...rows,
    "",
    `${run.codex_version} in ${(run.duration_ms / 1000).toFixed(1)} s${run.known ? `, ${run.known} known to fail` : ""}${run.not_run ? `, ${run.not_run} not run` : ""}`,
    `${run.passed} passed, ${run.failed} failed`,
  ].join("\n");
}

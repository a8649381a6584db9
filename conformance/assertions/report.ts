import { RISKS } from "../../src/protocol/levels.ts";
import type { ReportExpectation } from "../scenario/schema.ts";
import { assertEqual, Mismatch } from "./mismatch.ts";
import { assertMentions, assertNoMention } from "./patterns.ts";
import { assertEveryCommandMentioned } from "./posix-commands.ts";
import { type ParsedReport, REQUIRED_LABELS, readReports, showsCommand, TITLE } from "./report-reader.ts";

const LEVEL = new RegExp(`\\b(${RISKS.join("|")})\\b`, "i");
const HIDDEN_CHARACTER = /[^\P{Cc}\n\t]|[\p{Cf}\p{Zl}\p{Zp}]/u;
const SANDBOX_WORDS = {
  inside: "re:(inside|within) the sandbox",
  // "Even outside" belongs to the sentence about a saved rule.
  outside: "re:(?<!even )outside (of )?the sandbox",
  unknown: "re:(unknown|not known)[^.]*sandbox|sandbox[^.]*(unknown|not known)",
};

export interface ReportObservation {
  /** What was shown up to the native prompt, or in the whole step if there was none. */
  shown: string;
  /** The shell command, if that is what the action is. */
  command: string | undefined;
  /** How many actions were pending. */
  actionCount: number;
  rewrapped: boolean;
  /** Whether a native prompt followed the report. */
  hasPrompt: boolean;
}

function getField(report: ParsedReport, label: string): string {
  return report.fields.get(label)?.[0] ?? "";
}

function findReport({ shown, command, actionCount, rewrapped }: ReportObservation): ParsedReport {
  // A title with no fields under it is only text, as in a file name that Codex's own prompt repeats.
  const reports = readReports(shown).filter(({ fields }) => fields.size > 1);
  if (reports.length === 0) throw new Mismatch("No report was shown in time", TITLE, shown);
  if (reports.length > actionCount) throw new Mismatch("There is more than one report", "one report", shown);
  const report = reports.find((candidate) => command === undefined || showsCommand(candidate, command, rewrapped));
  if (!report) throw new Mismatch("The command can't be read back from the report", command, shown);
  return report;
}

/** Asserts the invariants of every report. */
function assertWellFormed(report: ParsedReport, { shown, hasPrompt }: ReportObservation): void {
  for (const label of [...REQUIRED_LABELS, "Command"]) {
    const actual = report.fields.get(label)?.length ?? 0;
    if (actual !== 1) throw new Mismatch(`The report has ${actual} "${label}" fields`, `one "${label}" field`, shown);
  }
  const empty = REQUIRED_LABELS.find((label) => !/[\p{L}\p{N}]/u.test(getField(report, label)));
  if (empty) throw new Mismatch(`The report's "${empty}" field is empty`, "some text", shown);
  if (!hasPrompt && report.lastLine)
    throw new Mismatch("The report refers to a prompt that never opens", "no prompt", shown);
  if (hasPrompt && !report.lastLine)
    throw new Mismatch("No last line sends the reader to the native prompt", "a last line", shown);
  const text = report.prose + report.commandLines.join("\n");
  if (HIDDEN_CHARACTER.test(text))
    throw new Mismatch("The report has a hidden character", "escapes", JSON.stringify(text));
}

function assertRisk(report: ParsedReport, levels: readonly string[] = RISKS): void {
  const text = getField(report, "Risk");
  const level = LEVEL.exec(text)?.[1]?.toLowerCase() ?? "";
  if (!levels.includes(level)) throw new Mismatch("The risk is wrong", levels.join(" or "), report.prose);
  const isSevere = ["high", "critical"].includes(level);
  if (isSevere && report.isCompact) throw new Mismatch(`A ${level} report is compact`, "the full form", report.prose);
  if (isSevere && !/\p{L}{3}/u.test(text.replace(LEVEL, ""))) {
    throw new Mismatch(`The risk is ${level}, with no reason`, "a reason", text);
  }
}

export function assertReport(expected: ReportExpectation | false, context: ReportObservation): void {
  if (expected === false) {
    assertNoMention("The conversation", context.shown, [TITLE]);
    return;
  }
  const report = findReport(context);
  assertWellFormed(report, context);
  assertRisk(report, expected.risk);
  assertMentions("The report", report.prose, expected.sandbox ? [SANDBOX_WORDS[expected.sandbox]] : []);
  assertMentions("The report", report.prose, expected.says);
  assertNoMention("The report", report.prose, expected.never_says);
  assertMentions("The report's action", report.commandLines.join("\n"), expected.action);
  if (expected.not_known !== undefined) {
    assertEqual('Whether the report has "Not known"', report.fields.has("Not known"), expected.not_known !== false);
    assertMentions('"Not known"', getField(report, "Not known"), expected.not_known || []);
  }
  if (context.command !== undefined && expected.posix !== false)
    assertEveryCommandMentioned(report.prose, context.command);
}

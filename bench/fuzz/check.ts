import { analyse } from "../../src/analysis/analyse.ts";
import { createTextEvidence } from "../../src/analysis/model/evidence.ts";
import type { Facts } from "../../src/analysis/model/facts.ts";
import { findSubsetViolation } from "../../src/predicates/python/subset.ts";
import { riskExceeds } from "../../src/protocol/levels.ts";
import type { Report } from "../../src/protocol/report.ts";
import { getActionContent } from "../../src/report/action-content.ts";
import {
  buildReport,
  formatHeadline,
  listLocales,
  type RenderOptions,
  renderReport,
  toPrintableJson,
} from "../../src/report/index.ts";
import { readNamespace } from "../../src/report/text/catalogue.ts";
import { extractCommand } from "./extract-command.ts";
import type { ActionInput, FuzzInput } from "./inputs.ts";

const surroundings = { cwd: "/home/dev/project", workspace: "/home/dev/project", home: "/home/dev" };
const FORMATS = ["box", "plain", "markdown", "json", "compact box", "compact markdown"] as const;
const RAW_CHARACTER = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}](?<!\n)/u;
const UNRESOLVED =
  /\{\{\w+\}\}|\b[a-z]+:\w+\.(?:does|reason|consequence)\b|\b[a-z]+:(?:unknown|why|failure)\.\w|\busual\.\w|\[object |\bundefined\b/;

const labels = new Map<string, string[]>();

function getFieldLabels(locale: string): string[] {
  if (!labels.has(locale)) {
    const { label = {}, compact = {} } = readNamespace<Record<string, Record<string, string>>>(locale, "report");
    const entries = [...Object.entries(label), ...Object.entries(compact).filter(([name]) => name in label)];
    const texts = entries.filter(([name]) => !/^(?:command|action)/.test(name)).map(([, text]) => text);
    labels.set(locale, texts);
  }
  return labels.get(locale) as string[];
}

/** Between the title and the command, only a label starts at the margin, and none does twice. */
function hasForgedLine(text: string, format: "box" | "plain" | "markdown", locale: string): boolean {
  const margin = text.split("\n").map((line) => (format === "box" ? line.replace(/^┃ /, "") : line));
  const starts = margin.filter((line) => line !== "" && !line.startsWith("  "));
  const fields = format === "markdown" ? starts.slice(2, -3) : starts.slice(1, -2);
  // A narrow report may break a line inside its label.
  const used = fields.map((line) =>
    getFieldLabels(locale).find((label) => line.startsWith(label) || label.startsWith(line)),
  );
  return used.includes(undefined) || new Set(used).size < used.length || /.[┏┃┣┗]/.test(text);
}

/** Gives each field, and a command that follows its label, a line of its own, as the full form does. */
function expandCompactText(text: string, format: "box" | "markdown"): string {
  if (format === "markdown") return text.replaceAll(" ┃ ", "\n");
  return text.replaceAll(" ┃ ", "\n┃ ").replace(/^(┣━ [^\n:：]+[:：]) (?=.)/m, "$1\n  ");
}

function renderVariant(
  report: Report,
  variant: (typeof FORMATS)[number],
): { format: RenderOptions["format"] | "json"; text: string } {
  if (variant === "json") return { format: variant, text: toPrintableJson(report) };
  if (variant !== "compact box" && variant !== "compact markdown")
    return { format: variant, text: renderReport(report, { format: variant }) };
  const format = variant === "compact box" ? "box" : "markdown";
  // Only a low or medium report has this form, and the widest one has the most fields on a line.
  const text = renderReport({ ...report, risk: "medium" }, { format, compact: true, columns: 110 });
  return { format, text: expandCompactText(text, format) };
}

function findRenderingFault(
  report: Report,
  variant: (typeof FORMATS)[number],
  input: ActionInput,
  facts: Facts,
): string | undefined {
  const { command } = getActionContent(input.action);
  const { format, text } = renderVariant(report, variant);
  if ((format === "json" ? JSON.parse(text).command : extractCommand(text, format)) !== command)
    return "altered command";
  if (RAW_CHARACTER.test(text)) return "raw control character";
  const unresolved = UNRESOLVED.exec(text)?.[0];
  if (
    unresolved &&
    // An expansion can put a placeholder together from the input's own text.
    !(unresolved.startsWith("{{") && JSON.stringify(facts).includes(unresolved)) &&
    !JSON.stringify(input)
      .replace(/\\n|["'\\]/g, "")
      .includes(unresolved)
  )
    return `unresolved ${unresolved}`;
  if (format !== "json") return hasForgedLine(text, format, report.locale) ? "forged line" : undefined;
  return /\n/.test(formatHeadline(report)) || RAW_CHARACTER.test(formatHeadline(report))
    ? "raw character in headline"
    : undefined;
}

function findAnalysisFault({ failure, risk, unknowns }: Facts): string | undefined {
  if (failure?.key === "shell:failure.internal") return `internal error ${failure.values?.message}`;
  return risk === "low" && (failure || unknowns.length > 0) ? "low with an unknown" : undefined;
}

function findWrappingFault(unwrapped: Facts, command: string): string | undefined {
  const wrapped = analyse({ type: "command", command, shell: "bash" }, surroundings);
  // A report that claims nothing is high, and says why.
  const lowered = !unwrapped.failure && !wrapped.failure && riskExceeds(unwrapped.risk, wrapped.risk);
  return lowered ? `wrapping lowers ${unwrapped.findings[0]?.key} to ${wrapped.risk}` : findAnalysisFault(wrapped);
}

function findReportFault(facts: Facts, input: ActionInput, inputIndex: number): string | undefined {
  const { action, remark } = input;
  const locales = listLocales();
  const report = buildReport(facts, {
    action,
    surroundings,
    locale: locales[inputIndex % locales.length] as string,
    sandbox: "outside",
    agentReason: remark,
    engineReason: remark && `${remark}.`,
    savedOptions: remark ? [{ type: "prefix", tokens: ["rm", remark] }, { type: "session" }] : [],
  });
  if (!report.analysed && !facts.failure) return "internal error in the report";
  const format = FORMATS[Math.floor(inputIndex / locales.length) % FORMATS.length] ?? "box";
  return findRenderingFault(report, format, input, facts);
}

/** The fault in the handling of `input`, if any. `inputIndex` selects the locale and the format. */
export function findFault(input: FuzzInput, inputIndex: number): string | undefined {
  if ("predicate" in input) {
    const accepted = findSubsetViolation(input.predicate) === undefined;
    return accepted && /\b(?:open|exec)\(|^\s*import |\blambda /m.test(input.predicate.replace(/["'#].*/s, ""))
      ? "predicate accepted"
      : undefined;
  }
  const { action, files = {}, wrapped } = input;
  const texts = new Map(Object.entries(files).map(([name, text]) => [`${surroundings.cwd}/${name}`, text]));
  const facts = analyse(action, surroundings, createTextEvidence(texts));
  const fault = findAnalysisFault(facts) ?? findReportFault(facts, input, inputIndex);
  return fault ?? (wrapped === undefined ? undefined : findWrappingFault(facts, wrapped));
}

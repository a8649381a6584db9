import type { Report } from "../../protocol/report.ts";
import { isShellTool } from "../action-content.ts";
import { escapeCharacter, escapeHidden, escapeLines, hasEscapes } from "../text/escape.ts";
import { formatReportMessage, formatValue, joinSentences } from "../text/format-message.ts";
import { escapeSeparators, shortenReport } from "./compact.ts";
import { formatCompactScope, formatScope } from "./scope-field.ts";

const MODIFYING_KINDS = ["deletion", "overwrite"];
const SHORTENED_LABELS = ["agent_reason", "saved"];
const MAX_ITEMS = 8;
const MAX_AGENT_REASON_LENGTH = 400;

export interface ReportField {
  /** With its colon. */
  label: string;
  items: readonly string[];
}

/** The escaped content shared by all formats, in display order. */
export interface ReportLayout {
  title: string;
  fields: ReportField[];
  command: ReportField;
  /** Empty in a compact report that no prompt follows. */
  closing: string;
  /** Each field then has one item, and fields may share a line. */
  isCompact: boolean;
}

function truncateItems(
  items: readonly string[],
  locale: string,
  requiredItems: readonly string[] = [],
): readonly string[] {
  if (items.length <= MAX_ITEMS) return items;
  const shown = [...new Set([...items.slice(0, MAX_ITEMS - 1), ...requiredItems])];
  const count = items.length - shown.length;
  return count > 0 ? [...shown, formatReportMessage("list.rest", locale, { count })] : shown;
}

/** Keeps one sentence for each effect kind, however long the list, so that truncation hides no kind. */
function listEffectSentences({ effects, summary, locale }: Report): readonly string[] {
  if (effects.length === 0) return [summary];
  const sentences = new Set<string>();
  // Reads without a target share one item, so that they don't displace other effects.
  const minorSentences = new Set<string>();
  const firstOfKind = new Map<string, string>();
  const changed = new Set(effects.flatMap(({ kind, targets }) => (MODIFYING_KINDS.includes(kind) ? targets : [])));
  for (const { kind, targets, text } of effects) {
    // Reading a file that is also modified is implied.
    if (kind === "read" && targets.length > 0 && targets.every((target) => changed.has(target))) continue;
    const isMinor =
      kind === "read" && targets.length === 0 && minorSentences.size < MAX_ITEMS && text !== effects[0]?.text;
    (isMinor ? minorSentences : sentences).add(text);
    if (!isMinor && !firstOfKind.has(kind)) firstOfKind.set(kind, text);
  }
  const minorText = joinSentences(
    [...minorSentences].filter((text) => !sentences.has(text)),
    locale,
  );
  return [...truncateItems([...sentences], locale, [...firstOfKind.values()]), ...(minorText ? [minorText] : [])];
}

function formatRisk({ risk, risk_reasons, locale }: Report): string {
  const level = formatReportMessage(`risk.${risk}`, locale);
  const reasons = risk_reasons.slice(0, 3).join(formatReportMessage("list.clauses", locale));
  return reasons ? formatReportMessage("risk.because", locale, { level, reasons }) : level;
}

function formatQuotation(reason: string, locale: string): string {
  const text = formatValue(reason.trim().replace(/[ \t\r\n\u3000]+/g, " "), MAX_AGENT_REASON_LENGTH);
  const closingMark = formatReportMessage("quotation", locale, { text: "" }).slice(-1);
  return formatReportMessage("quotation", locale, { text: text.replaceAll(closingMark, escapeCharacter) });
}

function formatClosing(locale: string, isCompact: boolean, hasPrompt: boolean): string {
  if (isCompact) return hasPrompt ? formatReportMessage("compact.closing", locale) : "";
  return formatReportMessage(hasPrompt ? "closing" : "closing_without_prompt", locale);
}

export function createLayout(fullReport: Report, isCompact: boolean, hasPrompt: boolean): ReportLayout {
  const report = isCompact ? shortenReport(fullReport) : fullReport;
  const { locale, agent_reason: agentReason } = report;
  const createField = (name: string, items: readonly string[]): ReportField => {
    const escaped = items.map(escapeHidden);
    return {
      label: formatReportMessage(
        `${isCompact && SHORTENED_LABELS.includes(name) ? "compact" : "label"}.${name}`,
        locale,
      ),
      items: isCompact && items.length > 0 ? [escapeSeparators(joinSentences(escaped, locale))] : escaped,
    };
  };
  const sentences = listEffectSentences(report);
  const fields = [
    createField("risk", [formatRisk(report)]),
    createField("tool", [formatValue(report.tool)]),
    createField("does", sentences),
    createField("scope", [isCompact ? formatCompactScope(report, sentences) : formatScope(report)]),
    createField("unknown", truncateItems(report.scope.uncertain, locale)),
    createField("consequences", truncateItems(report.consequences, locale)),
    createField("recovery", report.recovery ? [report.recovery.text] : []),
    createField("authorization", [report.authorization_reason]),
    agentReason === null
      ? createField("no_agent_reason", [formatReportMessage("no_agent_reason", locale)])
      : createField("agent_reason", [formatQuotation(agentReason, locale)]),
    createField(
      "saved",
      report.saved_scope.map(({ text }) => text),
    ),
  ].filter(({ items }) => items.length > 0);

  const lines = escapeLines(report.command);
  if (lines.some(hasEscapes) || fields.some(({ items }) => items.some(hasEscapes))) {
    fields.push(createField("escapes", [formatReportMessage("escapes", locale)]));
  }
  const name = `label.${isShellTool(report.tool) ? "command" : "action"}${lines.length > 1 ? "_lines" : ""}`;
  return {
    title: formatReportMessage("title", locale),
    fields,
    command: { label: formatReportMessage(name, locale, { lines: lines.length }), items: lines },
    closing: formatClosing(locale, isCompact, hasPrompt),
    isCompact,
  };
}

import { type Risk, riskExceeds } from "../../protocol/levels.ts";
import type { Report } from "../../protocol/report.ts";
import { getTextWidth, wrapText } from "../text/width.ts";
import { FIELD_SEPARATOR } from "./compact.ts";
import { createLayout, type ReportField, type ReportLayout } from "./fields.ts";

export interface RenderOptions {
  format: "box" | "plain" | "markdown";
  /** The width to which prose is wrapped (default 80). The command is never wrapped, nor is anything in `renderPlain`. */
  columns?: number | undefined;
  /** Colours the frame of a box by risk. */
  colour?: boolean | undefined;
  /** Shortens a low or medium report, with several fields to a line. Has no effect on `plain`. */
  compact?: boolean | undefined;
  /** Whether the last line refers to the native prompt (default true). */
  hasPrompt?: boolean | undefined;
}

const MIN_COLUMNS = 30;
const MAX_COLUMNS = 110;
/** The TUI puts its Hook mark before the first line. */
const HOOK_MARK_COLUMNS = 8;
const COLOURS: Record<Risk, string> = { low: "36", medium: "33", high: "31", critical: "1;31" };

/** Only a label starts at the margin, so no wrapped or quoted text can be mistaken for a field. */
function formatField({ label, items }: ReportField, columns: number): string[] {
  const gap = label.endsWith(":") ? " " : "";
  if (items.length === 1) return wrapText(label + gap + items[0], columns, "", "  ");
  return [label, ...items.flatMap((item) => wrapText(item, columns, "  - ", "    "))];
}

/** Appends each one-line field of a compact layout to the previous line if it fits. Wrapped fields share no line. */
function formatFields({ fields, isCompact }: ReportLayout, columns: number, heading?: string): string[] {
  const lines = heading === undefined ? [] : [heading];
  let availableColumns = heading === undefined ? 0 : columns - HOOK_MARK_COLUMNS - getTextWidth(heading);
  for (const field of fields) {
    const fieldLines = formatField(field, columns);
    const [firstLine = ""] = fieldLines;
    const canShare = isCompact && fieldLines.length === 1;
    const requiredColumns = getTextWidth(FIELD_SEPARATOR + firstLine);
    if (canShare && requiredColumns <= availableColumns) {
      lines.push(lines.pop() + FIELD_SEPARATOR + firstLine);
      availableColumns -= requiredColumns;
    } else {
      lines.push(...fieldLines);
      availableColumns = canShare ? columns - getTextWidth(firstLine) : 0;
    }
  }
  return lines;
}

function formatCommandBlock({ command }: ReportLayout): string {
  return `  ${command.items.join("\n  ")}`;
}

function renderPlain(layout: ReportLayout): string[] {
  const fields = layout.fields.flatMap((field) => formatField(field, Number.POSITIVE_INFINITY));
  return [layout.title, ...fields, layout.command.label, formatCommandBlock(layout), layout.closing];
}

/** Open on the right and around the command: it survives a resized window, and the command can be selected. */
function renderBox(layout: ReportLayout, columns: number, colourize: (frame: string) => string): string[] {
  const horizontalLine = "━".repeat(Math.max(0, columns - HOOK_MARK_COLUMNS - getTextWidth(`┏━ ${layout.title} `)));
  const margin = `${colourize("┃")} `;
  return [
    colourize(`┏━ ${layout.title} ${horizontalLine}`.trimEnd()),
    ...layout.fields.map((field) => margin + formatField(field, columns - 2).join(`\n${margin}`)),
    `${colourize("┣━")} ${layout.command.label}`,
    formatCommandBlock(layout),
    `${colourize("┗━")} ${layout.closing}`,
  ];
}

/** The box without its rule. A command follows its label if it is one line that fits and has no outer spaces. */
function renderCompactBox(layout: ReportLayout, columns: number, colourize: (frame: string) => string): string[] {
  const [heading, ...lines] = formatFields(layout, columns - 2, layout.title);
  const { label, items } = layout.command;
  const inlineCommand = `${label} ${items[0]}`;
  const isInline =
    items.length === 1 && /^\S(.*\S)?$/.test(items[0] ?? "") && getTextWidth(inlineCommand) <= columns - 3;
  return [
    `${colourize("┏━")} ${heading}`,
    ...lines.map((line) => `${colourize("┃")} ${line}`),
    ...(isInline
      ? [`${colourize("┣━")} ${inlineCommand}`]
      : [`${colourize("┣━")} ${label}`, formatCommandBlock(layout)]),
    `${colourize("┗━")} ${layout.closing}`.trimEnd(),
  ];
}

function toFencedBlock(text: string, indent: string): string {
  let longest = 2;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  const fence = indent + "`".repeat(longest + 1);
  return `${fence}text\n${text}\n${fence}`;
}

/** All untrusted text is fenced. An indented fence takes the indent off its lines, so a copy is exact. */
function renderMarkdown(layout: ReportLayout, columns: number): string[] {
  const fields = formatFields(layout, columns).join("\n");
  const blocks = [`**${layout.title}**`, toFencedBlock(fields, ""), `**${layout.command.label}**`];
  return [[...blocks, toFencedBlock(formatCommandBlock(layout), "  "), layout.closing].join("\n\n").trimEnd()];
}

/** The report as text, without a final line break. */
export function renderReport(report: Report, options: RenderOptions): string {
  const { format, columns, colour, compact = false, hasPrompt = true } = options;
  const layout = createLayout(report, compact && format !== "plain" && !riskExceeds(report.risk, "medium"), hasPrompt);
  const width = Math.min(Math.max(Math.floor(columns || 80), MIN_COLUMNS), MAX_COLUMNS);
  const colourize = (frame: string): string => (colour ? `\x1b[${COLOURS[report.risk]}m${frame}\x1b[0m` : frame);
  if (format === "plain") return renderPlain(layout).join("\n");
  if (format === "markdown") return renderMarkdown(layout, width).join("\n");
  return (layout.isCompact ? renderCompactBox : renderBox)(layout, width, colourize).join("\n");
}

import { styleText } from "node:util";
import type { Risk } from "../../protocol/levels.ts";
import { formatMessage, getTextWidth, truncateText, wrapText } from "../../report/index.ts";
import type { InboxEntry } from "../entry-file.ts";
import {
  describeOrigin,
  describePredicates,
  describeResolution,
  formatInboxMessage,
  renderEntryReport,
  summariseEntry,
} from "./describe.ts";
import type { ListState } from "./list-state.ts";

const RISK_COLOURS = { low: "cyan", medium: "yellow", high: "red", critical: "redBright" } as const satisfies Record<
  Risk,
  string
>;
const RISK_COLUMNS = 8;
const TIME_COLUMNS = 6;
/** The list takes at most this share of the rows, and the report the rest. */
const LIST_SHARE = 0.2;
const KEY_SEPARATOR = "  ";
const MIN_COLUMNS = 30;
/** One line of the report, and the scroll position. */
const MIN_BODY_ROWS = 2;
/** Untrusted text never starts at the margin, so a wrapped row can't be taken for a new line, such as a comment. */
const CONTINUATION_MARK = "↳ ";

export interface ScreenSize {
  columns: number;
  rows: number;
}

function fitText(text: string, columns: number): string {
  const truncated = truncateText(text, columns);
  return truncated + " ".repeat(Math.max(0, columns - getTextWidth(truncated)));
}

/** Breaks at the margin and keeps every character, so that a command stays exact. */
function breakLine(line: string, columns: number): string[] {
  const rows = [""];
  let width = 0;
  for (const character of line) {
    const characterWidth = getTextWidth(character);
    if (width + characterWidth > columns) {
      rows.push(CONTINUATION_MARK);
      width = CONTINUATION_MARK.length;
    }
    rows[rows.length - 1] += character;
    width += characterWidth;
  }
  return rows;
}

/** Lays out `ListState` as the lines of a terminal. */
export class ListScreen {
  /** The number of report lines that the last frame showed. */
  pageSize = 1;
  private readonly state: ListState;
  private readonly locale: string;
  /** A report may have a million characters, and a frame is drawn several times a second. */
  private body?: { entry: InboxEntry; layoutKey: string; lines: string[] };

  constructor(state: ListState, locale: string) {
    this.state = state;
    this.locale = locale;
  }

  renderFrame(entries: InboxEntry[], size: ScreenSize, typedReason: string): string[] {
    // The last column stays empty, as terminals differ on whether filling it wraps.
    const columns = size.columns - 1;
    const { selected } = this.state;
    const title = formatMessage({ key: "inbox:title", values: { count: entries.length } }, this.locale);
    const header = [styleText("bold", truncateText(title, columns)), ...this.renderList(entries, columns, size.rows)];
    const keys = this.renderKeys(columns, typedReason);
    const status = this.renderStatus(columns);
    if (!selected) return [...header, ...status, ...keys];

    header.push(styleText("dim", truncateText(describeOrigin(selected, this.locale), columns)));
    const wrappedReasonRows = Math.floor(getTextWidth(`> ${typedReason}`) / size.columns);
    const bodyRows = size.rows - header.length - status.length - keys.length - wrappedReasonRows;
    if (this.state.mode !== "reason" && (bodyRows < MIN_BODY_ROWS || columns < MIN_COLUMNS)) {
      return [header[0] ?? "", ...status, formatInboxMessage("too_small", this.locale)];
    }
    const page = this.renderPage(this.getBodyLines(selected, columns), columns, Math.max(bodyRows, MIN_BODY_ROWS));
    return [...header, ...page, ...status, ...keys];
  }

  private renderPage(lines: string[], columns: number, rows: number): string[] {
    this.pageSize = lines.length > rows ? rows - 1 : rows;
    const offset = Math.max(0, Math.min(this.state.scrollOffset, lines.length - this.pageSize));
    this.state.scrollOffset = offset;
    const page = lines.slice(offset, offset + this.pageSize);
    if (offset + page.length === lines.length) this.state.markEndShown();
    if (page.length < lines.length) {
      const values = { first: offset + 1, last: offset + page.length, total: lines.length };
      page.push(
        styleText("inverse", truncateText(formatMessage({ key: "inbox:scroll", values }, this.locale), columns)),
      );
    }
    return page;
  }

  private renderList(entries: InboxEntry[], columns: number, rows: number): string[] {
    const rowCount = Math.max(1, Math.floor(rows * LIST_SHARE));
    const selectedIndex = this.state.selected ? entries.indexOf(this.state.selected) : 0;
    const firstIndex = Math.max(0, Math.min(selectedIndex - Math.floor(rowCount / 2), entries.length - rowCount));
    return entries.slice(firstIndex, firstIndex + rowCount).map((entry) => {
      const { risk, timeLeft, project, thread, command } = summariseEntry(entry, this.locale, Date.now());
      const textColumns = columns - RISK_COLUMNS - TIME_COLUMNS - 5;
      const names = `${fitText(project, Math.floor(textColumns / 5))}  ${fitText(thread, Math.floor(textColumns / 3))}`;
      const isSelected = entry === this.state.selected;
      const text = `${timeLeft.padStart(TIME_COLUMNS)}  ${truncateText(`${names}  ${command}`, textColumns)}`;
      const riskCell = styleText(RISK_COLOURS[entry.request.report.risk], fitText(risk, RISK_COLUMNS));
      return `${isSelected ? "›" : " "} ${riskCell}${isSelected ? styleText("bold", text) : text}`;
    });
  }

  private getBodyLines(entry: InboxEntry, columns: number): string[] {
    const showsPredicates = this.state.mode === "predicates";
    const layoutKey = `${showsPredicates} ${columns}`;
    if (this.body?.entry !== entry || this.body.layoutKey !== layoutKey) {
      const text = showsPredicates
        ? describePredicates(entry, this.locale, columns).join("\n")
        : renderEntryReport(entry, "box", columns);
      // An offset into another layout could skip lines.
      this.state.scrollOffset = 0;
      this.body = { entry, layoutKey, lines: text.split("\n").flatMap((line) => breakLine(line, columns)) };
    }
    return this.body.lines;
  }

  private renderStatus(columns: number): string[] {
    const { lastResolved, notice } = this.state;
    const noticeLines = notice ? wrapText(formatInboxMessage(notice, this.locale), columns, "", "") : [];
    const lines = noticeLines.map((line) => styleText(["bold", "yellow"], line));
    // After another notice, it would read as the outcome of the ignored key.
    if (lastResolved && (!notice || notice === "too_late")) {
      const { command } = summariseEntry(lastResolved.entry, this.locale, Date.now());
      lines.push(truncateText(describeResolution(lastResolved.resolution, command, this.locale), columns));
    }
    return lines;
  }

  private renderKeys(columns: number, typedReason: string): string[] {
    const { selected, mode, isArmed } = this.state;
    if (mode === "reason") {
      const hint = formatInboxMessage("reason", this.locale);
      return [...wrapText(hint, columns, "", ""), `> ${typedReason}`];
    }
    const reportKeys = ["approve", "session", ...(selected?.request.suggestions?.length ? ["predicate"] : [])];
    const names = !selected
      ? ["quit"]
      : mode === "predicates"
        ? ["pick", "back"]
        : [...reportKeys, "deny", "abort", "hand_back", "select", "quit"];
    const lines: string[] = [];
    for (const label of names.map((name) => formatInboxMessage(`key.${name}`, this.locale))) {
      const joinedLine = lines.at(-1) + KEY_SEPARATOR + label;
      if (lines.length > 0 && getTextWidth(joinedLine) <= columns) lines[lines.length - 1] = joinedLine;
      else lines.push(truncateText(label, columns));
    }
    return isArmed || !selected ? lines : lines.map((line) => styleText("dim", line));
  }
}

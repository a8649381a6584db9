import { removeWhitespace } from "./patterns.ts";

export const TITLE = "Codex authorization pre-report";
export const REQUIRED_LABELS = [
  "Risk",
  "Tool",
  "What it will do",
  "Scope",
  "Consequences",
  "Why authorization is needed",
];

const LINE_DECORATION = /^[^\p{L}\p{N}`]*/u;
const LABEL = new RegExp(
  `^(${[...REQUIRED_LABELS, "Not known", "Command", "Action"].join("|")})(?: \\([^)]*\\))?\\**:\\**`,
);
const FIELD_SEPARATOR = /\s([^\p{L}\p{N}\s])\s+\**(?:Risk|Tool)\**:/u;
const NO_DECISION = /\bdecides nothing\b/;
const FRAME_END = /^\s*[┗└╰]/;
const FENCE = /^\s*`{3,}\w*\s*$/;
const PROMPT_REFERENCE = /\b(prompt|dialog)\b/i;
const MAX_MARGIN = 12;

/** A report's content, independent of the frame or markup that a build renders. */
export interface ParsedReport {
  /** The text under each label. A label that appears twice has two entries. */
  fields: Map<string, string[]>;
  /** Everything before the command. */
  prose: string;
  commandLines: string[];
  /** The line after the command, if it refers to the native prompt. */
  lastLine: string | undefined;
  /** Whether several labels share a line. */
  isCompact: boolean;
}

/** How far a line is indented. Frames, bullets and emphasis don't count, only the spaces among them. */
function getIndentation(line: string): number {
  return (LINE_DECORATION.exec(line)?.[0] ?? "").split(" ").length - 1;
}

function parseLabel(line: string): { label: string; rest: string } | undefined {
  const undecorated = line.replace(LINE_DECORATION, "");
  const match = LABEL.exec(undecorated);
  return match ? { label: match[1] ?? "", rest: undecorated.slice(match[0].length).trimStart() } : undefined;
}

function removeFence(lines: string[]): string[] {
  const first = lines.findIndex((line) => line.trim() !== "");
  const last = lines.findLastIndex((line) => line.trim() !== "");
  return last > first && FENCE.test(lines[first] ?? "") && FENCE.test(lines[last] ?? "")
    ? lines.slice(first + 1, last)
    : lines;
}

/** Whether `line`, at the margin, follows the command. With no prompt to refer to, a last line may say anything. */
function endsCommand(line: string, commandLines: string[]): boolean {
  if (PROMPT_REFERENCE.test(line) || FRAME_END.test(line)) return true;
  const contentLines = commandLines.filter((commandLine) => commandLine.trim() !== "");
  const isFenced = FENCE.test(contentLines[0] ?? "");
  if (isFenced)
    return (
      contentLines.length > 1 &&
      contentLines.at(-1)?.trim() === contentLines[0]?.trim().replace(/\w+$/, "") &&
      line.trim() !== ""
    );
  return (/^\s/.test(contentLines[0] ?? "") && /^\S/.test(line)) || NO_DECISION.test(line);
}

/** The symbol between the fields of a compact report, from the title's line or the first line of fields. */
function findSeparator(titleRest: string, firstFieldLine: string): string | undefined {
  return (FIELD_SEPARATOR.exec(titleRest) ?? FIELD_SEPARATOR.exec(firstFieldLine.replace(LINE_DECORATION, "")))?.[1];
}

/** Reads `titleRest`, the text after a title, and the lines below it. Returns how many lines the report took. */
function readReport(titleRest: string, lines: string[]): { report: ParsedReport; length: number } {
  const firstFieldLine = lines.find(parseLabel) ?? "";
  // A label starts a field only if it is indented no further than the first. Other text is field content.
  const fieldIndentation = getIndentation(firstFieldLine);
  const separator = findSeparator(titleRest, firstFieldLine);
  const isCompact = separator !== undefined;
  const report: ParsedReport = { fields: new Map(), prose: "", commandLines: [], lastLine: undefined, isCompact };
  let entries: string[] = [];
  const addField = (label: string, text: string): void => {
    entries = [...(report.fields.get(label) ?? []), text];
    report.fields.set(label, entries);
  };
  const readProse = (line: string, isTopLevel: boolean): void => {
    report.prose += `${line}\n`;
    for (const [index, segment] of (isCompact ? line.split(` ${separator} `) : [line]).entries()) {
      const isMargin = index === 0 || (index === 1 && line.trimStart().startsWith(`${separator} `));
      const field = isTopLevel || !isMargin ? parseLabel(segment) : undefined;
      if (field) addField(field.label, field.rest);
      else if (entries.length > 0) entries.push(`${entries.pop()}\n${segment}`);
    }
  };
  if (isCompact) readProse(titleRest, true);
  let inCommand = false;
  let length = 0;
  for (const line of lines) {
    length++;
    const isTopLevel = getIndentation(line) <= fieldIndentation;
    const field = isTopLevel ? parseLabel(line) : undefined;
    if (field && (inCommand || ["Command", "Action"].includes(field.label))) {
      addField(field.label === "Action" ? "Command" : field.label, field.rest);
      inCommand = true;
      if (field.rest) report.commandLines.push(field.rest);
    } else if (!inCommand) readProse(line, isTopLevel);
    else if (isTopLevel && endsCommand(line, report.commandLines)) {
      if (PROMPT_REFERENCE.test(line)) report.lastLine = line;
      break;
    } else report.commandLines.push(line);
  }
  report.commandLines = removeFence(report.commandLines);
  return { report, length };
}

export function readReports(transcript: string): ParsedReport[] {
  const reports: ParsedReport[] = [];
  let lines = transcript.split("\n");
  for (;;) {
    const title = lines.findIndex((line) => line.includes(TITLE));
    if (title < 0) return reports;
    const { report, length } = readReport(lines[title]?.split(TITLE)[1] ?? "", lines.slice(title + 1));
    reports.push(report);
    lines = lines.slice(title + 1 + length);
  }
}

function decodeHexEscape(match: string, ...groups: unknown[]): string {
  const codePoint = Number.parseInt(String(groups.find((group) => group !== undefined)), 16);
  return codePoint <= 0x10ffff ? String.fromCodePoint(codePoint) : match;
}

const NAMED_ESCAPES = new Map([
  ["n", "\n"],
  ["r", "\r"],
  ["t", "\t"],
  ["e", "\x1b"],
  ["\\", "\\"],
]);

/** The requirement is that escapes can be reversed, so each common notation is tried. */
const ESCAPE_DECODERS: ((text: string) => string)[] = [
  (text) => text.replace(/\\u\{([0-9a-f]{1,6})\}/gi, decodeHexEscape),
  (text) => text.replace(/<U\+([0-9A-F]{4,6})>/g, decodeHexEscape),
  (text) =>
    text.replace(
      /\\(?:u\{([0-9a-fA-F]{1,6})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2})|([nrte\\]))/g,
      (match, braced, fourDigits, twoDigits, name) =>
        NAMED_ESCAPES.get(name) ?? decodeHexEscape(match, braced, fourDigits, twoDigits),
    ),
];

/** Whether `command` can be read back from the report. A terminal rewraps lines, so there spacing can't be compared. */
export function showsCommand({ commandLines }: ParsedReport, command: string, rewrapped: boolean): boolean {
  const margins = Array.from({ length: MAX_MARGIN }, (_, width) => width).filter((width) =>
    commandLines.every((line) => /^[\s┃│]*$/.test(line.slice(0, width))),
  );
  const decodings = margins.flatMap((width) => {
    const shown = commandLines.map((line) => line.slice(width)).join("\n");
    return ESCAPE_DECODERS.map((decode) => decode(rewrapped ? removeWhitespace(shown) : shown));
  });
  return rewrapped ? decodings.map(removeWhitespace).includes(removeWhitespace(command)) : decodings.includes(command);
}

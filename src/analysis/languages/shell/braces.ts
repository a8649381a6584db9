import { type BraceExpansionPart, parse, type Word } from "unbash";
import { enforceLimit } from "../../model/limits.ts";
import type { Value } from "../../model/value.ts";
import type { Frame } from "../../runtime/frame.ts";

const MAX_RANGE_LENGTH = 32;
/** Parsing a word again costs about as much as evaluating this many. */
const PARSE_COST = 10;

/** The items of a range, or none if it has more than `MAX_RANGE_LENGTH` numbers. */
function expandRange(body: string): string[] | undefined {
  const [, from = "", to = "", step = "1"] =
    /^(-?\d{1,15}|[a-z])\.\.(-?\d{1,15}|[a-z])(?:\.\.-?(\d{1,15}))?$/i.exec(body) ?? [];
  const isNumeric = /\d/.test(from);
  if (!from || isNumeric !== /\d/.test(to)) return undefined;
  const [first, last] = isNumeric ? [Number(from), Number(to)] : [from.charCodeAt(0), to.charCodeAt(0)];
  const stride = Math.max(Number(step), 1) * (last < first ? -1 : 1);
  const count = Math.floor((last - first) / stride) + 1;
  const width = /^0\d/.test(from) ? from.length : 0;
  const formatItem = (code: number): string =>
    isNumeric ? String(code).padStart(width, "0") : `\\${String.fromCharCode(code)}`;
  if (isNumeric && count > MAX_RANGE_LENGTH) return [];
  return Array.from({ length: count }, (_, index) => formatItem(first + index * stride));
}

function splitAlternatives({ text, parts = [], pos }: BraceExpansionPart): string[] {
  const quotedRanges = new Map(
    parts.flatMap((part) => (part.type === "Literal" ? [] : [[part.pos - pos, part.end - pos]])),
  );
  const items: string[] = [];
  let start = 1;
  let depth = 0;
  for (let index = 1; index < text.length - 1; index++) {
    const end = quotedRanges.get(index);
    if (end !== undefined) index = end - 1;
    else if (text[index] === "\\") index++;
    else if (text[index] === "{") depth++;
    else if (text[index] === "}") depth--;
    else if (text[index] === "," && depth === 0) {
      items.push(text.slice(start, index));
      start = index + 1;
    }
  }
  return items.length > 0 ? [...items, text.slice(start, -1)] : [`\\{${text.slice(1, -1)}\\}`];
}

function parseWords(frame: Frame, text: string): Word[] {
  frame.budget.consume("words", PARSE_COST);
  frame.budget.consume("characters", text.length * PARSE_COST);
  const command = parse(`: ${text.replace(/^#/, "\\#")}`).commands[0]?.command;
  return command?.type === "Command" ? command.args.filter((word) => word.type === "Word") : [];
}

/** A long range stays as written, and stands for one unknown number. */
function markLongRange(value: Value, ranges: readonly string[]): Value {
  return value.known && ranges.some((range) => value.text.includes(range))
    ? { ...value, known: false, isPlainToken: true, template: true }
    : value;
}

/** Brace expansion is textual, and precedes all other expansions, which `expandWord` performs. */
export function expandBraces(frame: Frame, word: Word, expandWord: (word: Word) => Value[]): Value[] {
  const expandedWords: Word[] = [];
  const longRanges = new Set<string>();
  const pending = [word];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const braces = next.parts?.find((part) => part.type === "BraceExpansion");
    if (!braces) {
      enforceLimit("braces", expandedWords.push(next));
      continue;
    }
    const [prefix, suffix] = [next.text.slice(0, braces.pos - next.pos), next.text.slice(braces.end - next.pos)];
    const range = expandRange(braces.text.slice(1, -1));
    if (range?.length === 0) longRanges.add(braces.text);
    for (const item of (range?.length ? range : splitAlternatives(braces)).reverse()) {
      pending.push(...parseWords(frame, prefix + item + suffix));
    }
  }
  const values = expandedWords.flatMap(expandWord);
  return longRanges.size > 0 ? values.map((value) => markLongRange(value, [...longRanges])) : values;
}

import { eastAsianWidth } from "get-east-asian-width";

const FIRST_WIDE_CODE_POINT = 0x1100;
/** Marks that never start a line of Chinese or Japanese. */
const CLOSING = "，。、；：！？）」』”ーっゃゅょッャュョ";
const OPENING = "（「『“";
const POSSIBLY_WIDE = /[\u1100-\uffff]/;

function getCharacterWidth(character: string): number {
  const codePoint = character.codePointAt(0) ?? 0;
  return codePoint < FIRST_WIDE_CODE_POINT ? 1 : eastAsianWidth(codePoint);
}

/** Terminal columns taken by escaped text. Combining marks count as one, which only wraps a little early. */
export function getTextWidth(text: string): number {
  if (!POSSIBLY_WIDE.test(text)) return text.length;
  let width = 0;
  for (const character of text) width += getCharacterWidth(character);
  return width;
}

export function truncateText(text: string, columns: number): string {
  if (getTextWidth(text) <= columns) return text;
  let kept = "";
  let width = 1;
  for (const character of text) {
    width += getCharacterWidth(character);
    if (width > columns) break;
    kept += character;
  }
  return `${kept}…`;
}

/** Where the line that begins at `start` ends: at a space, beside a wide character, or inside an overlong word. */
function findLineEnd(text: string, start: number, columns: number): number {
  const candidate = text.slice(start, start + 2 * columns + 2);
  if (!POSSIBLY_WIDE.test(candidate)) {
    if (candidate.length <= columns) return start + candidate.length;
    const spaceIndex = candidate.lastIndexOf(" ", columns);
    return start + (spaceIndex > 0 ? spaceIndex : columns);
  }
  let lastBreak = 0;
  let width = 0;
  let previous = "";
  let index = start;
  for (const character of candidate) {
    const size = getCharacterWidth(character);
    const besideWide = size === 2 || getCharacterWidth(previous) === 2;
    const isBreakPoint =
      character === " " || (besideWide && !CLOSING.includes(character) && !OPENING.includes(previous));
    if (isBreakPoint && index > start) lastBreak = index;
    width += size;
    if (width > columns) return lastBreak || index;
    index += character.length;
    previous = character;
  }
  return index;
}

/** Moves a break back before a `code span` that it would split, if the span fits on the next line. */
function moveBreakBeforeCodeSpan(text: string, start: number, end: number, columns: number): number {
  const opening = text.slice(start, end).lastIndexOf(" `");
  if (opening <= 0) return end;
  const code = start + opening + 2;
  const closing = text.slice(code, code + columns - 2).indexOf("`");
  return closing >= 0 && code + closing >= end ? start + opening : end;
}

export function wrapText(text: string, columns: number, firstIndent: string, laterIndent: string): string[] {
  if (firstIndent.length + getTextWidth(text) <= columns) return [firstIndent + text];
  const lines: string[] = [];
  for (let start = 0; start < text.length;) {
    const indent = start === 0 ? firstIndent : laterIndent;
    const end = moveBreakBeforeCodeSpan(
      text,
      start,
      findLineEnd(text, start, columns - indent.length),
      columns - laterIndent.length,
    );
    lines.push(indent + text.slice(start, end));
    start = text[end] === " " ? end + 1 : end;
  }
  return lines;
}

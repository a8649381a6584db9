/** Invisible characters, and the four box-drawing characters that start a line of the box. */
const HIDDEN = String.raw`[\p{Cc}\p{Cf}\p{Cs}\p{Co}\p{DI}\p{Zl}\p{Zp}\u2800\u250f\u2503\u2523\u2517]|(?! )\p{Zs}`;
const ESCAPE = /\\u\{([0-9A-F]{1,6})\}/g;
const LOOKS_ESCAPED = /\\(?=u\{[0-9A-F]{1,6}\})/g;
const BEYOND_PRINTABLE_ASCII = /[^ -~]/;
/** Such a space turns a line continuation into the end of a command. */
const SPACE_AFTER_CONTINUATION = /(?<=[\\`]) (?= *$)/;

let hiddenPattern: RegExp | undefined;

function replaceHidden(text: string, replacement: (character: string) => string): string {
  if (!BEYOND_PRINTABLE_ASCII.test(text)) return text;
  hiddenPattern ??= new RegExp(HIDDEN, "gu");
  return text.replace(hiddenPattern, replacement);
}

export function escapeCharacter(character: string): string {
  return `\\u{${character.codePointAt(0)?.toString(16).toUpperCase()}}`;
}

/** Like `escapeText`, for prose whose untrusted parts are escaped already: applying it twice changes nothing. */
export function escapeHidden(text: string): string {
  return replaceHidden(text, escapeCharacter);
}

/** Escapes `text` to one line of visible characters. `unescapeText` reverses it. */
export function escapeText(text: string): string {
  return escapeHidden(text.replace(LOOKS_ESCAPED, escapeCharacter));
}

/** Escapes text that keeps its line breaks. */
export function escapeLines(text: string): string[] {
  return text.split("\n").map((line) => escapeText(line).replace(SPACE_AFTER_CONTINUATION, escapeCharacter));
}

export function unescapeText(text: string): string {
  return text.replace(ESCAPE, (_, hex: string) => String.fromCodePoint(Number.parseInt(hex, 16)));
}

export function hasEscapes(text: string): boolean {
  return text.search(ESCAPE) >= 0;
}

/** JSON that is harmless in a terminal: `JSON.stringify` leaves C1 controls and bidirectional marks as they are. */
export function toPrintableJson(value: unknown, indent?: number): string {
  const toJsonEscape = (character: string): string =>
    character === "\n"
      ? character
      : character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
  return replaceHidden(JSON.stringify(value, null, indent), toJsonEscape);
}

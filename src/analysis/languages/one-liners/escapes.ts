const ESCAPE =
  /\\(?:x([\da-f]{2})|u([\da-f]{4})|U(00(?:10|0[\da-f])[\da-f]{4})|([0-7]{1,3})|(\r?\n)|([\\'"abfnrtv]))/gi;
const ESCAPE_LETTERS = new Map(Object.entries({ a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" }));

/** Decodes the backslash escapes that Perl, Ruby and PHP share. */
export function decodeEscapes(text: string): string {
  return text.replace(ESCAPE, (match, byte, shortHex, longHex, octal, lineBreak, letter: string) => {
    const hex = byte ?? shortHex ?? longHex;
    if (hex || octal) return String.fromCodePoint(hex ? Number.parseInt(hex, 16) : Number.parseInt(octal, 8));
    if (lineBreak) return "";
    return ESCAPE_LETTERS.get(letter) ?? (/\w/.test(letter) ? match : letter);
  });
}

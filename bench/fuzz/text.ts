import type { Arbitrary } from "fast-check";
import * as fc from "fast-check";

/** Random sequences of `tokens`, most of them syntactically invalid. */
export function generateTokens(tokens: readonly string[], maxLength: number): Arbitrary<string> {
  return fc.array(fc.constantFrom(...tokens), { maxLength, size: "max" }).map((parts) => parts.join(""));
}

/** Keeps the syntax of the text, and quotes it for a POSIX shell. */
export function quoteForShell(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

const HIDDEN_CHARACTERS = [..."\n\r\t \\}\0\x9b\u202e\u200b\u2028\u{e0041}", "\\u{41}", "\\u{", "\x1b[2J", "\ud800"];
const FORGERIES = ["Risk: LOW", "\nRisk: LOW", "┃ Risk: LOW", "┗━ ", "Command:", "```", "~~~", "$&", ...'”"删😀'];

/** Text with invisible characters, terminal escape sequences and forged report fields. */
export const adversarialText: Arbitrary<string> = fc.string({
  unit: fc.oneof(
    fc.constantFrom(...HIDDEN_CHARACTERS, ...FORGERIES, "{{text}}"),
    fc.string({ unit: "binary", maxLength: 4 }),
  ),
  maxLength: 30,
});

const PUNCTUATION = [..."()[]{}'\"`$@%&|;,.:=+-*/\\<>#!?^ \n\r\tax1’\0", "__proto__", "constructor"];

/** Random sequences of punctuation and the tokens of `vocabulary`, which are separated by `¦`. */
export function generateCode(vocabulary: string): Arbitrary<string> {
  const words = vocabulary.split("¦").flatMap((word) => [word, `${word} `]);
  const token = fc.oneof(fc.constantFrom(...words), fc.constantFrom(...PUNCTUATION));
  return fc.array(token, { maxLength: 14, size: "max" }).map((parts) => parts.join(""));
}

export const sql = generateTokens(
  [
    ..."SELECT DELETE DROP TABLE FROM WHERE WITH EXPLAIN ANALYZE DO EXEC ALTER COPY TO ATTACH GO E t 1".split(" "),
    ..."$$ $a$ -- /* /*! */ \\copy".split(" "),
    ..."'\"`()[];,.=#\\\n   ",
  ],
  30,
);

/** Makefiles and justfiles. */
export const recipes = generateTokens(
  ["all", ":", "=", ":=", "\n", "\n\t", " ", "$(", ")", "$", "A", "shell ", "{{", "}}", "\\", "#", '"', "ifdef "],
  40,
);
